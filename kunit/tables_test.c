// SPDX-License-Identifier: GPL-2.0-only
/* The parser of discovery tables, on a function made of bytes. */
#include "kunit/fake.h"
#include "pmt/tables.h"

#define BAR_BYTES	0x20000
#define TABLE_BYTES	0x1000	/* the start of BAR 0, where the tables are */
/* In configuration space */
#define TPMI_CAP	0x100
#define FEATURE_CAP	0x110
#define TELEMETRY_CAP	0x120
/* In BAR 0 */
#define TELEMETRY	0x000
#define FEATURES	0x100
#define ENERGY_FEATURE	0x200
#define PERF_FEATURE	0x280
#define TPMI		0x400
#define TPMI_INFO	0x800
#define ENERGY_BASE	0x4000
#define PERF_BASE	0x8000
#define FOREIGN_GUID	0x0f0f0f0f

struct found {
	struct aet_region_info info;
	unsigned int bar;
	u64 offset;
};

struct bytes {
	struct aet_function function;
	struct kunit *test;
	u32 config[0x1000 / 4], tables[TABLE_BYTES / 4];
	struct found found[4];
	unsigned int nr_found;
	char complaint[AET_REASON_SIZE];
	u32 passed_over;
};

static struct bytes *bytes_of(struct aet_function *function)
{
	return container_of(function, struct bytes, function);
}

static u32 read_config(struct aet_function *function, u32 offset)
{
	KUNIT_ASSERT_LT(bytes_of(function)->test, offset, 0x1000);
	return bytes_of(function)->config[offset / 4];
}

static u32 read_bar(struct aet_function *function, unsigned int bar, u64 offset)
{
	struct bytes *bytes = bytes_of(function);

	KUNIT_ASSERT_LT(bytes->test, bar, AET_BARS);
	KUNIT_ASSERT_LE(bytes->test, offset + 4, function->bar_size[bar]);
	KUNIT_ASSERT_EQ(bytes->test, offset % 4, 0);
	return !bar && offset < TABLE_BYTES ? bytes->tables[offset / 4] : 0;
}

static int found(struct aet_function *function, struct aet_region_info *info, unsigned int bar,
		 u64 offset)
{
	struct bytes *bytes = bytes_of(function);

	if (bytes->nr_found == ARRAY_SIZE(bytes->found))
		return -ENOSPC;
	bytes->found[bytes->nr_found++] = (struct found){ *info, bar, offset };
	return 0;
}

static void complain(struct aet_function *function, const char *reason)
{
	strscpy(bytes_of(function)->complaint, reason, AET_REASON_SIZE);
}

static void pass_over(struct aet_function *function, u32 feature)
{
	bytes_of(function)->passed_over = feature;
}

#define PUT(array, offset, ...) \
	memcpy(&(array)[(offset) / 4], (u32[]){ __VA_ARGS__ }, sizeof((u32[]){ __VA_ARGS__ }))

/* Package 3: an energy region, a foreign one, and a perf region that tracks 64 RMIDs. */
static int good_function(struct kunit *test)
{
	struct bytes *b = kunit_kzalloc(test, sizeof(*b), GFP_KERNEL);

	if (!b)
		return -ENOMEM;
	b->function = (struct aet_function){
		.read_config = read_config,
		.read_bar = read_bar,
		.bar_size = { BAR_BYTES, 0, BAR_BYTES },
		.found = found,
		.complain = complain,
		.pass_over = pass_over,
	};
	b->test = test;
	test->priv = b;

	PUT(b->config, TPMI_CAP, 0x1101000b, 0x01010042, 0x02020000, TPMI);
	PUT(b->config, FEATURE_CAP, 0x1201000b, 0x0101000c, 0x04020000, FEATURES);
	PUT(b->config, TELEMETRY_CAP, 0x0001000b, 0x01010002, 0x04030000, TELEMETRY);
	PUT(b->tables, TPMI, 0x000c0180, 2, 0x00040181, 1);
	PUT(b->tables, TPMI_INFO, 0x02, 0, 0x00030018);
	PUT(b->tables, FEATURES, 0x7003, 0xb, ENERGY_FEATURE - FEATURES - 16, 0,
	    0x6003, 0x3, PERF_FEATURE - FEATURES - 32);
	PUT(b->tables, ENERGY_FEATURE, 0x0204, 0, 576, 0, 0, DMR_ENERGY, CWF_ENERGY);
	PUT(b->tables, PERF_FEATURE, 0x0104, 0, 0xabcd0000 | 64, 0, 0, CWF_PERF);
	PUT(b->tables, TELEMETRY, 9240 / 4 << 12 | 2, CWF_ENERGY, ENERGY_BASE, 0,
	    64 << 12 | 2, FOREIGN_GUID, 0x2000, 0,
	    32280 / 4 << 12 | 2, CWF_PERF, PERF_BASE | 2);
	return 0;
}

static void expect_region(struct kunit *test, const struct found *f, unsigned int index, u32 guid,
			  enum aet_kind kind, u32 num_rmids, u32 size, unsigned int bar, u64 offset)
{
	KUNIT_EXPECT_STREQ(test, f->info.fault, "");
	KUNIT_EXPECT_EQ(test, f->info.index, index);
	KUNIT_EXPECT_EQ(test, f->info.guid, guid);
	KUNIT_EXPECT_EQ(test, f->info.kind, kind);
	KUNIT_EXPECT_EQ(test, f->info.package, 3);
	KUNIT_EXPECT_EQ(test, f->info.num_rmids, num_rmids);
	KUNIT_EXPECT_EQ(test, f->info.size, size);
	KUNIT_EXPECT_EQ(test, f->bar, bar);
	KUNIT_EXPECT_EQ(test, f->offset, offset);
}

static void expect_good_regions(struct kunit *test)
{
	struct bytes *b = test->priv;

	KUNIT_EXPECT_TRUE(test, aet_tables_have_features(&b->function));
	KUNIT_ASSERT_EQ(test, aet_tables_parse(&b->function), 0);
	KUNIT_EXPECT_STREQ(test, b->complaint, "");
	KUNIT_ASSERT_EQ(test, b->nr_found, 3);
	expect_region(test, &b->found[0], 0, CWF_ENERGY, AET_ENERGY, 576, 9240, 0, ENERGY_BASE);
	expect_region(test, &b->found[1], 1, FOREIGN_GUID, AET_UNLISTED, 0, 256, 0, 0x2000);
	expect_region(test, &b->found[2], 2, CWF_PERF, AET_PERF, 64, 32280, 2, PERF_BASE);
}

static void dvsec(struct kunit *test)
{
	struct bytes *b = test->priv;

	PUT(b->config, TPMI_CAP, 0x11010023, 0x01018086, 0x02020042);
	PUT(b->config, FEATURE_CAP, 0x12010023, 0x01018086, 0x0402000c);
	PUT(b->config, TELEMETRY_CAP, 0x00010023, 0x01018086, 0x04030002);
	expect_good_regions(test);
}

static void dvsec_of_another_vendor(struct kunit *test)
{
	struct bytes *b = test->priv;

	PUT(b->config, FEATURE_CAP, 0x12010023, 0x01011e98, 0x0402000c);
	KUNIT_EXPECT_FALSE(test, aet_tables_have_features(&b->function));
}

static void local_base(struct kunit *test)
{
	struct bytes *b = test->priv;

	PUT(b->tables, TELEMETRY, 9240 / 4 << 12 | 3, CWF_ENERGY, ENERGY_BASE - 16);
	expect_good_regions(test);
}

static void two_telemetry_tables(struct kunit *test)
{
	struct bytes *b = test->priv;

	PUT(b->config, TELEMETRY_CAP, 0x1301000b, 0x01010002, 0x04010000, TELEMETRY);
	PUT(b->config, 0x130, 0x0001000b, 0x01010002, 0x04020000, TELEMETRY + 16);
	expect_good_regions(test);
}

static void unused_entries(struct kunit *test)
{
	struct bytes *b = test->priv;

	PUT(b->tables, TELEMETRY, 9240 / 4 << 12 | 0xf);
	PUT(b->tables, TELEMETRY + 16, 2);
	KUNIT_ASSERT_EQ(test, aet_tables_parse(&b->function), 0);
	KUNIT_ASSERT_EQ(test, b->nr_found, 1);
	expect_region(test, &b->found[0], 2, CWF_PERF, AET_PERF, 64, 32280, 2, PERF_BASE);
}

static void capability_loop_ends(struct kunit *test)
{
	struct bytes *b = test->priv;

	PUT(b->config, TPMI_CAP, 0x1001000b);
	KUNIT_EXPECT_FALSE(test, aet_tables_have_features(&b->function));
	KUNIT_EXPECT_EQ(test, aet_tables_parse(&b->function), 0);
	KUNIT_EXPECT_EQ(test, b->nr_found, 0);
}

static void region_may_end_with_its_bar(struct kunit *test)
{
	struct bytes *b = test->priv;

	PUT(b->tables, TELEMETRY + 8, BAR_BYTES - 9240);
	KUNIT_ASSERT_EQ(test, aet_tables_parse(&b->function), 0);
	KUNIT_EXPECT_STREQ(test, b->found[0].info.fault, "");
}

enum place { CONFIG, TABLES };
/* Whose fault it is: the first region's, every region's, or its feature's, which is dropped. */
enum blame { REGION, ALL, FEATURE };

static const struct bad_case {
	const char *label;
	enum place place;
	u32 offset, word;
	enum blame blame;
	const char *reason;
} bad_cases[] = {
	{ "region one word past its BAR", TABLES, TELEMETRY + 8, BAR_BYTES - 9232, REGION,
	  "the region (9240 bytes at 0x1dbf0) is past the end of BAR 0 (0x20000)" },
	{ "region far past its BAR", TABLES, TELEMETRY + 8, 0xfffffff8, REGION, "past the end" },
	{ "region in a missing BAR", TABLES, TELEMETRY + 8, 1, REGION, "end of BAR 1 (0x0)" },
	{ "region in BAR 7", TABLES, TELEMETRY + 8, 7, REGION, "end of BAR 7" },
	{ "access type 5", TABLES, TELEMETRY, 0x906005, REGION, "access type 5, expected 2 or 3" },
	{ "telemetry table past its BAR", CONFIG, TELEMETRY_CAP + 12, BAR_BYTES - 40, ALL,
	  "the telemetry table (48 bytes at 0x1ffd8) is past the end" },
	{ "short telemetry entries", CONFIG, TELEMETRY_CAP + 8, 0x02030000, ALL,
	  "entries of 8 bytes, expected at least 12" },
	{ "revision 2", CONFIG, TELEMETRY_CAP + 4, 0x01020002, ALL, "revision 2, expected 1" },
	{ "no TPMI", CONFIG, TPMI_CAP + 4, 0x01010043, ALL, "no TPMI entry 0x81" },
	{ "no TPMI information", TABLES, TPMI + 8, 0x00040182, ALL, "no TPMI entry 0x81" },
	{ "short TPMI information", TABLES, TPMI + 8, 0x00020181, ALL, "too short" },
	{ "TPMI information past its BAR", TABLES, TPMI + 12, 127, ALL, "past the end" },
	{ "TPMI version 1.0", TABLES, TPMI_INFO, 0x20, ALL, "major version 1, expected 0" },
	{ "feature id 200", TABLES, FEATURES + 4, 200, FEATURE, "" },
	{ "feature past its BAR", TABLES, FEATURES + 8, BAR_BYTES, FEATURE, "past the end" },
	{ "feature's low offset bits", TABLES, FEATURES + 8, 0xf4, FEATURE, "a multiple of 8" },
	{ "feature of access type 2", TABLES, FEATURES, 0x7002, FEATURE, "access type 2" },
	{ "GUIDs past the feature", TABLES, ENERGY_FEATURE, 0x0304, FEATURE, "needs 8 words" },
	{ "no RMID count", TABLES, ENERGY_FEATURE, 0x0201, FEATURE, "has 1 attributes" },
	{ "later feature version", TABLES, FEATURES, 0x7013, FEATURE, "" },
	{ "another feature", TABLES, FEATURES + 4, 0x4, FEATURE, "" },
};

static void label_of(const struct bad_case *c, char *label)
{
	strscpy(label, c->label, KUNIT_PARAM_DESC_SIZE);
}

KUNIT_ARRAY_PARAM(bad, bad_cases, label_of);

static void bad_table(struct kunit *test)
{
	const struct bad_case *c = test->param_value;
	struct bytes *b = test->priv;

	(c->place == CONFIG ? b->config : b->tables)[c->offset / 4] = c->word;
	KUNIT_ASSERT_EQ(test, aet_tables_parse(&b->function), 0);
	KUNIT_ASSERT_EQ(test, b->nr_found, 3);

	if (c->blame == FEATURE) {
		EXPECT_CONTAINS(test, b->complaint, c->reason);
		KUNIT_EXPECT_EQ(test, !b->complaint[0], !c->reason[0]);
		KUNIT_EXPECT_EQ(test, b->found[0].info.kind, AET_UNLISTED);
		KUNIT_EXPECT_EQ(test, b->passed_over, c->offset == FEATURES + 4 ? c->word : 0);
	} else {
		EXPECT_CONTAINS(test, b->found[0].info.fault, c->reason);
	}
	if (c->blame == ALL)
		EXPECT_CONTAINS(test, b->found[2].info.fault, c->reason);
	else
		expect_region(test, &b->found[2], 2, CWF_PERF, AET_PERF, 64, 32280, 2, PERF_BASE);
}

static void misaligned_region(struct kunit *test)
{
	struct bytes *b = test->priv;

	PUT(b->config, TELEMETRY_CAP + 8, 0x03010000);
	PUT(b->tables, TELEMETRY, 9240 / 4 << 12 | 3);
	KUNIT_ASSERT_EQ(test, aet_tables_parse(&b->function), 0);
	EXPECT_CONTAINS(test, b->found[0].info.fault, "is at 0x400c, expected a multiple of 8");
}

static struct kunit_case tables_cases[] = {
	KUNIT_CASE(expect_good_regions),
	KUNIT_CASE(dvsec),
	KUNIT_CASE(dvsec_of_another_vendor),
	KUNIT_CASE(local_base),
	KUNIT_CASE(two_telemetry_tables),
	KUNIT_CASE(unused_entries),
	KUNIT_CASE(capability_loop_ends),
	KUNIT_CASE(region_may_end_with_its_bar),
	KUNIT_CASE_PARAM(bad_table, bad_gen_params),
	KUNIT_CASE(misaligned_region),
	{}
};

static struct kunit_suite tables_suite = {
	.name = "aet-tables",
	.init = good_function,
	.test_cases = tables_cases,
};

kunit_test_suite(tables_suite);
