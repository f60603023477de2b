// SPDX-License-Identifier: GPL-2.0-only
/*
 * The parser of a function's discovery tables. Vendor capabilities point at
 * three kinds of table in its BARs: TPMI names the package, the features say
 * which GUIDs count per RMID, and the telemetry table says where regions are.
 *
 * All of it is firmware's word, so every offset and size is checked against its
 * BAR. This knows no layout and no device, and is also built for fuzzing.
 */
#include <linux/bitfield.h>
#include <linux/bits.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "pmt/tables.h"

#define CAP_FIRST		0x100
#define CAP_END			0x1000
#define CAP_BYTES		16
#define CAP_ID			GENMASK(15, 0)	/* at +0; a VSEC's at +4, a DVSEC's at +8 */
#define CAP_NEXT		GENMASK(31, 22)	/* at +0, in words */
#define CAP_VENDOR		GENMASK(15, 0)	/* at +4 of a DVSEC */
#define CAP_REVISION		GENMASK(19, 16)	/* at +4 */
#define CAP_ENTRIES		GENMASK(23, 16)	/* at +8 */
#define CAP_ENTRY_WORDS		GENMASK(31, 24)	/* at +8 */
#define CAP_VSEC		0x0b
#define CAP_DVSEC		0x23
#define VENDOR_INTEL		0x8086
/* A pointer is a BAR's number, or-ed with an offset in that BAR. */
#define POINTER_BAR		GENMASK(2, 0)

/* The first word of a telemetry or feature entry. */
#define ENTRY_ACCESS		GENMASK(3, 0)
#define ENTRY_VERSION		GENMASK(11, 4)	/* features only */
#define ENTRY_WORDS		GENMASK(27, 12)
#define ACCESS_BAR		2
#define ACCESS_LOCAL		3
#define ACCESS_UNUSED		0xf

#define FEATURE_RMID_PERF	0x3
#define FEATURE_RMID_ENERGY	0xb
#define FEATURE_ATTR_WORDS	GENMASK(7, 0)
#define FEATURE_GUIDS		GENMASK(15, 8)
#define FEATURE_RMIDS		GENMASK(15, 0)	/* of the second attribute */

#define TPMI_ID			GENMASK(7, 0)
#define TPMI_ENTRIES		GENMASK(15, 8)
#define TPMI_ENTRY_WORDS	GENMASK(31, 16)
#define TPMI_OFFSET_KIB		GENMASK(15, 0)	/* of the second word */
#define TPMI_INFO		0x81
#define TPMI_INFO_BYTES		16
#define TPMI_INFO_MAJOR		GENMASK(7, 5)
#define TPMI_INFO_PACKAGE	GENMASK(23, 16)	/* at +8 */

enum table_id { TABLE_TELEMETRY = 2, TABLE_FEATURES = 12, TABLE_TPMI = 66 };

struct table {
	unsigned int bar;
	u64 offset;
	u32 entries, entry_bytes;
};

struct feature {
	bool seen;
	u32 num_rmids, nr_guids;
	u32 guids[AET_MAX_FEATURE_GUIDS];
};

struct parser {
	struct aet_function *function;
	struct feature features[AET_KINDS];
	int package;
	unsigned int nr_entries;
	char reason[AET_REASON_SIZE];		/* the latest fault */
	struct aet_region_info info;
};

/* A walk along the capability list, which firmware may have made a loop. */
struct cursor {
	u32 next, steps;
};

/* The offset of the next vendor capability for table @id, or 0. */
static u32 next_capability(struct aet_function *f, struct cursor *cursor, enum table_id id)
{
	u32 cap = cursor->steps ? cursor->next : CAP_FIRST;

	for (; cap >= CAP_FIRST && cap <= CAP_END - CAP_BYTES; cap = cursor->next) {
		u32 header = f->read_config(f, cap), type = FIELD_GET(CAP_ID, header);

		if (++cursor->steps > (CAP_END - CAP_FIRST) / 8)
			break;
		cursor->next = FIELD_GET(CAP_NEXT, header) * 4;
		if (type == CAP_VSEC && FIELD_GET(CAP_ID, f->read_config(f, cap + 4)) == id)
			return cap;
		if (type == CAP_DVSEC &&
		    FIELD_GET(CAP_VENDOR, f->read_config(f, cap + 4)) == VENDOR_INTEL &&
		    FIELD_GET(CAP_ID, f->read_config(f, cap + 8)) == id)
			return cap;
	}
	return 0;
}

/* Note a fault in p->reason, for the caller to pass on. */
static __printf(2, 3) int fault(struct parser *p, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(p->reason, sizeof(p->reason), format, args);
	va_end(args);
	return -EINVAL;
}

static int check_range(struct parser *p, const char *what, unsigned int bar, u64 offset, u64 bytes)
{
	u64 size = bar < AET_BARS ? p->function->bar_size[bar] : 0;

	if (offset > size || bytes > size - offset)
		return fault(p, "%s (%llu bytes at 0x%llx) is past the end of BAR %u (0x%llx)",
			     what, bytes, offset, bar, size);
	return 0;
}

static int open_table(struct parser *p, u32 cap, const char *what, u32 min_entry_bytes,
		      struct table *table)
{
	struct aet_function *f = p->function;
	u32 revision = FIELD_GET(CAP_REVISION, f->read_config(f, cap + 4));
	u32 shape = f->read_config(f, cap + 8), pointer = f->read_config(f, cap + 12);

	table->bar = FIELD_GET(POINTER_BAR, pointer);
	table->offset = pointer & ~POINTER_BAR;
	table->entries = FIELD_GET(CAP_ENTRIES, shape);
	table->entry_bytes = FIELD_GET(CAP_ENTRY_WORDS, shape) * 4;
	if (revision != 1)
		return fault(p, "%s has revision %u, expected 1", what, revision);
	if (table->entries && table->entry_bytes < min_entry_bytes)
		return fault(p, "%s has entries of %u bytes, expected at least %u",
			     what, table->entry_bytes, min_entry_bytes);
	return check_range(p, what, table->bar, table->offset, table->entries * table->entry_bytes);
}

static u32 entry_word(struct parser *p, const struct table *table, u32 entry, u32 word)
{
	return p->function->read_bar(p->function, table->bar,
				     table->offset + entry * table->entry_bytes + word * 4);
}

static bool entry_is_unused(u32 header)
{
	return FIELD_GET(ENTRY_ACCESS, header) == ACCESS_UNUSED || !FIELD_GET(ENTRY_WORDS, header);
}

/* Where @entry points, checked to hold the size that its @header gives. */
static int locate(struct parser *p, const char *what, const struct table *table, u32 entry,
		  u32 header, unsigned int *bar, u64 *offset)
{
	u32 access = FIELD_GET(ENTRY_ACCESS, header), pointer = entry_word(p, table, entry, 2);

	if (access == ACCESS_BAR) {
		*bar = FIELD_GET(POINTER_BAR, pointer);
		*offset = pointer & ~POINTER_BAR;
	} else if (access != ACCESS_LOCAL) {
		return fault(p, "%s has access type %u, expected 2 or 3", what, access);
	} else if (pointer & POINTER_BAR) {
		return fault(p, "%s has local offset 0x%x, expected a multiple of 8",
			     what, pointer);
	} else {
		*bar = table->bar;
		*offset = table->offset + (entry + 1) * table->entry_bytes + pointer;
	}
	return check_range(p, what, *bar, *offset, FIELD_GET(ENTRY_WORDS, header) * 4);
}

static int read_package(struct parser *p, const struct table *table, u32 entry)
{
	u64 offset = table->offset +
		     FIELD_GET(TPMI_OFFSET_KIB, entry_word(p, table, entry, 1)) * 1024;
	u32 header = entry_word(p, table, entry, 0), major;
	struct aet_function *f = p->function;

	if (!FIELD_GET(TPMI_ENTRIES, header) ||
	    FIELD_GET(TPMI_ENTRY_WORDS, header) * 4 < TPMI_INFO_BYTES)
		return fault(p, "TPMI information is too short to name the package");
	if (check_range(p, "TPMI information", table->bar, offset, TPMI_INFO_BYTES))
		return -EINVAL;
	major = FIELD_GET(TPMI_INFO_MAJOR, f->read_bar(f, table->bar, offset));
	if (major)
		return fault(p, "TPMI information has major version %u, expected 0", major);
	return FIELD_GET(TPMI_INFO_PACKAGE, f->read_bar(f, table->bar, offset + 8));
}

/* The package, or a fault. It is never guessed. */
static int find_package(struct parser *p)
{
	struct cursor cursor = {};
	struct table table;
	u32 cap;

	while ((cap = next_capability(p->function, &cursor, TABLE_TPMI))) {
		if (open_table(p, cap, "the TPMI table", 8, &table))
			return -EINVAL;
		for (u32 entry = 0; entry < table.entries; entry++) {
			if (FIELD_GET(TPMI_ID, entry_word(p, &table, entry, 0)) == TPMI_INFO)
				return read_package(p, &table, entry);
		}
	}
	return fault(p, "no TPMI entry 0x%x names the package", TPMI_INFO);
}

static int read_feature(struct parser *p, const struct table *table, u32 entry)
{
	u32 header = entry_word(p, table, entry, 0), id = entry_word(p, table, entry, 1);
	struct feature *feature = &p->features[id == FEATURE_RMID_ENERGY ? AET_ENERGY : AET_PERF];
	struct aet_function *f = p->function;
	u32 shape, attributes, guids;
	unsigned int bar = 0;
	u64 offset = 0;

	if (entry_is_unused(header) || FIELD_GET(ENTRY_VERSION, header))
		return 0;
	if (id != FEATURE_RMID_ENERGY && id != FEATURE_RMID_PERF) {
		f->pass_over(f, id);
		return 0;
	}
	if (feature->seen)
		return fault(p, "feature 0x%x appears twice", id);
	feature->seen = true;
	if (FIELD_GET(ENTRY_ACCESS, header) != ACCESS_LOCAL)
		return fault(p, "feature 0x%x has access type %lu, expected 3",
			     id, FIELD_GET(ENTRY_ACCESS, header));
	if (locate(p, "a per-RMID feature", table, entry, header, &bar, &offset))
		return -EINVAL;

	shape = f->read_bar(f, bar, offset);
	attributes = FIELD_GET(FEATURE_ATTR_WORDS, shape);
	guids = FIELD_GET(FEATURE_GUIDS, shape);
	if (attributes < 2)
		return fault(p, "feature 0x%x has %u attributes, expected at least 2",
			     id, attributes);
	if (1 + attributes + guids > FIELD_GET(ENTRY_WORDS, header))
		return fault(p, "feature 0x%x needs %u words, but its size is %lu",
			     id, 1 + attributes + guids, FIELD_GET(ENTRY_WORDS, header));
	feature->num_rmids = FIELD_GET(FEATURE_RMIDS, f->read_bar(f, bar, offset + 8));
	for (; feature->nr_guids < guids; feature->nr_guids++)
		feature->guids[feature->nr_guids] =
			f->read_bar(f, bar, offset + (1 + attributes + feature->nr_guids) * 4);
	return 0;
}

static void read_features(struct parser *p)
{
	struct cursor cursor = {};
	unsigned int seen = 0;
	struct table table;
	u32 cap;

	while ((cap = next_capability(p->function, &cursor, TABLE_FEATURES))) {
		if (open_table(p, cap, "the feature table", 12, &table)) {
			p->function->complain(p->function, p->reason);
			return;
		}
		for (u32 entry = 0; entry < table.entries && seen++ < AET_MAX_ENTRIES; entry++) {
			if (read_feature(p, &table, entry))
				p->function->complain(p->function, p->reason);
		}
	}
}

/* Start p->info for the next region. Its fault stays if the package is unknown. */
static void describe(struct parser *p, u32 guid, u32 size)
{
	struct aet_region_info *info = &p->info;

	info->index = p->nr_entries;
	info->guid = guid;
	info->size = size;
	info->kind = AET_UNLISTED;
	info->num_rmids = 0;
	if (p->package >= 0)
		info->fault[0] = '\0';
	for (enum aet_kind kind = 0; kind < AET_KINDS; kind++) {
		for (u32 i = 0; i < p->features[kind].nr_guids; i++) {
			if (p->features[kind].guids[i] == guid) {
				info->kind = kind;
				info->num_rmids = p->features[kind].num_rmids;
			}
		}
	}
}

static int hand_over(struct parser *p, int err, unsigned int bar, u64 offset)
{
	if (err && !p->info.fault[0])
		strscpy(p->info.fault, p->reason, sizeof(p->info.fault));
	return p->function->found(p->function, &p->info, bar, offset);
}

static int read_region(struct parser *p, const struct table *table, u32 entry)
{
	u32 header = entry_word(p, table, entry, 0);
	unsigned int bar = 0;
	u64 offset = 0;
	int err;

	if (entry_is_unused(header))
		return 0;
	describe(p, entry_word(p, table, entry, 1), FIELD_GET(ENTRY_WORDS, header) * 4);
	err = locate(p, "the region", table, entry, header, &bar, &offset);
	if (!err && offset % 8)
		err = fault(p, "the region is at 0x%llx, expected a multiple of 8", offset);
	return hand_over(p, err, bar, offset);
}

/*
 * A telemetry table that cannot be read may hide regions, without which a sum
 * would be partial. Hand over a faulty region for each per-RMID GUID in its place.
 */
static int lose_regions(struct parser *p)
{
	int err = 0;

	for (enum aet_kind kind = 0; kind < AET_KINDS; kind++) {
		for (u32 i = 0; i < p->features[kind].nr_guids && !err; i++, p->nr_entries++) {
			describe(p, p->features[kind].guids[i], 0);
			err = hand_over(p, -EINVAL, 0, 0);
		}
	}
	return err;
}

static int read_regions(struct parser *p)
{
	struct cursor cursor = {};
	struct table table;
	int err = 0;
	u32 cap;

	while (!err && (cap = next_capability(p->function, &cursor, TABLE_TELEMETRY))) {
		if (open_table(p, cap, "the telemetry table", 12, &table))
			return lose_regions(p);
		if (p->nr_entries + table.entries > AET_MAX_ENTRIES) {
			fault(p, "there are more than %d telemetry entries", AET_MAX_ENTRIES);
			return lose_regions(p);
		}
		for (u32 entry = 0; entry < table.entries && !err; entry++, p->nr_entries++)
			err = read_region(p, &table, entry);
	}
	return err;
}

/* Whether @function can have per-RMID regions at all. This reads no BAR. */
bool aet_tables_have_features(struct aet_function *function)
{
	struct cursor cursor = {};

	return next_capability(function, &cursor, TABLE_FEATURES);
}

/* Bad tables are no error here: they go to ->found() and ->complain(). */
int aet_tables_parse(struct aet_function *function)
{
	struct parser *p = kzalloc(sizeof(*p), GFP_KERNEL);
	int err;

	if (!p)
		return -ENOMEM;
	p->function = function;
	p->package = find_package(p);
	p->info.package = p->package < 0 ? -1 : p->package;
	strscpy(p->info.fault, p->reason, sizeof(p->info.fault));
	read_features(p);
	err = read_regions(p);
	kfree(p);
	return err;
}
