// SPDX-License-Identifier: GPL-2.0-only
/* Matching regions with layouts, and refusing them. */
#include <linux/delay.h>

#include "kunit/fake.h"

/* From Intel's descriptions, and not from the layout files that they check. */
static const struct layout_case {
	const char *label;
	u32 guid, rows, bytes;
	const char *events[8];
} layout_cases[] = {
	{ "Clearwater Forest energy", CWF_ENERGY, 576, 9240, { "core_energy", "activity" } },
	{ "Clearwater Forest perf", CWF_PERF, 576, 32280,
	  { "stalls_llc_hit", "c1_res", "unhalted_core_cycles", "stalls_llc_miss", "c6_res",
	    "unhalted_ref_cycles", "uops_retired" } },
	{ "Diamond Rapids energy", DMR_ENERGY, 256, 4120, { "core_energy", "activity" } },
	{ "Diamond Rapids perf", DMR_PERF, 256, 8216,
	  { "unhalted_ref_cycles", "unhalted_core_cycles", "inst_retired", "pcnt" } },
};

static void label_of(const struct layout_case *c, char *label)
{
	strscpy(label, c->label, KUNIT_PARAM_DESC_SIZE);
}

KUNIT_ARRAY_PARAM(layout, layout_cases, label_of);

static void every_event_is_at_its_offset(struct kunit *test)
{
	struct aet_machine *machine = aet_fake_machine(test, 1024, "", "");
	const struct layout_case *c = test->param_value;
	struct fake_region *fake = aet_fake_serve(test, c->guid, 0);
	u32 count = 0, last = c->rows - 1;

	KUNIT_ASSERT_EQ(test, fake->info.size, c->bytes);
	for (u32 word = 0; word < c->bytes / 8; word++)
		fake->words[word] = VALID | word * 8;
	while (c->events[count])
		count++;
	KUNIT_EXPECT_EQ(test, hweight32(machine->served), count);
	KUNIT_EXPECT_EQ(test, machine->num_rmids, c->rows);

	for (u32 i = 0; i < count; i++) {
		const char *name = c->events[i];

		KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, 0, name, AET_RAW), 8 * i);
		KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, last, name, AET_RAW),
				8 * (last * count + i));
		/* The status words lie here. */
		KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, c->rows, name, AET_RAW), UNAVAILABLE);
		KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, c->rows, name, AET_TOTAL),
				UNAVAILABLE);
		KUNIT_EXPECT_EQ(test, machine->events[aet_fake_event(test, name)]->fraction_bits,
				count == 2 ? 18 : 0);
	}
}

static void one_name_at_two_offsets(struct kunit *test)
{
	aet_fake_machine(test, 576, "", "");
	*fake_counter(aet_fake_serve(test, CWF_PERF, 0), 9, 5) += 100;
	*fake_counter(aet_fake_serve(test, DMR_PERF, 0), 9, 0) += 20;
	KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, 9, "unhalted_ref_cycles", AET_RAW), 120);
}

static void energy_is_listed_first(struct kunit *test)
{
	struct aet_machine *machine = aet_fake_machine(test, 576, "", "");
	u8 ids[AET_MAX_EVENTS];

	aet_fake_serve(test, DMR_PERF, 0);
	aet_fake_serve(test, DMR_ENERGY, 0);
	KUNIT_ASSERT_EQ(test, aet_machine_list_events(machine, machine->served, ids), 6);
	KUNIT_EXPECT_STREQ(test, machine->events[ids[0]]->name, "core_energy");
	KUNIT_EXPECT_STREQ(test, machine->events[ids[1]]->name, "activity");
	KUNIT_EXPECT_STREQ(test, machine->events[ids[2]]->name, "unhalted_ref_cycles");
	KUNIT_EXPECT_STREQ(test, machine->events[ids[5]]->name, "pcnt");
}

static void expect_state(struct kunit *test, struct fake_region *fake, enum aet_region_state state,
			 const char *reason)
{
	struct aet_region *region = aet_fake_attach(test, fake);

	KUNIT_ASSERT_NOT_NULL(test, region);
	KUNIT_EXPECT_EQ(test, region->state, state);
	EXPECT_CONTAINS(test, region->reason, reason);
}

static void wrong_size_leaves_no_partial_sum(struct kunit *test)
{
	struct fake_region *fake;

	aet_fake_machine(test, 576, "", "");
	aet_fake_serve(test, CWF_ENERGY, 0);
	aet_fake_serve(test, CWF_PERF, 0);
	aet_fake_serve(test, CWF_ENERGY, 1);
	fake = aet_fake_region(test, CWF_ENERGY, 0);
	fake->info.size -= 8;
	expect_state(test, fake, AET_REFUSED, "it has 9232 bytes, expected 9240");
	KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, 1, "core_energy", AET_RAW), UNAVAILABLE);
	KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, 1, "core_energy", AET_TOTAL), UNAVAILABLE);
	KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, 1, "c1_res", AET_TOTAL), 0);
	KUNIT_EXPECT_EQ(test, aet_fake_read(test, 1, 1, "core_energy", AET_TOTAL), 0);
}

static void bad_descriptions(struct kunit *test)
{
	struct aet_machine *machine = aet_fake_machine(test, 576, "", "");
	struct fake_region *fake;

	expect_state(test, aet_fake_region(test, CWF_ENERGY, 2), AET_REFUSED,
		     "package 2 does not exist");

	fake = aet_fake_region(test, CWF_ENERGY, 0);
	fake->info.kind = AET_PERF;
	expect_state(test, fake, AET_REFUSED, "listed as perf, expected energy");

	fake = aet_fake_region(test, CWF_ENERGY, 0);
	fake->info.kind = AET_UNLISTED;
	expect_state(test, fake, AET_REFUSED, "no good feature table");

	fake = aet_fake_region(test, CWF_ENERGY, 0);
	fake->info.base = NULL;
	strscpy(fake->info.fault, "past its BAR", sizeof(fake->info.fault));
	expect_state(test, fake, AET_REFUSED, "past its BAR");

	fake = aet_fake_region(test, CWF_ENERGY, 0);
	fake->info.guid = 0x00c0ffee;
	expect_state(test, fake, AET_UNKNOWN, "intel/aet/0x00c0ffee.layout: not in the firmware");

	fake = aet_fake_region(test, CWF_ENERGY, 0);
	fake->info.guid = 0x00c0ffee;
	fake->info.kind = AET_UNLISTED;
	KUNIT_EXPECT_NULL(test, aet_fake_attach(test, fake));
	KUNIT_EXPECT_EQ(test, machine->served, 0);
}

static void same_memory_twice(struct kunit *test)
{
	struct fake_region *twin;

	aet_fake_machine(test, 576, "", "");
	twin = aet_fake_region(test, CWF_ENERGY, 0);
	twin->info.base = aet_fake_serve(test, CWF_ENERGY, 0)->info.base;
	expect_state(test, twin, AET_REFUSED, "it overlaps another region");
}

static struct fake_region *short_of_rmids(struct kunit *test, const char *force, u32 tracked)
{
	struct fake_region *fake;

	aet_fake_machine(test, 576, force, "");
	aet_fake_serve(test, CWF_ENERGY, 0);
	fake = aet_fake_region(test, CWF_PERF, 0);
	fake->info.num_rmids = tracked;
	return fake;
}

static void too_few_rmids_is_off(struct kunit *test)
{
	struct fake_region *fake = short_of_rmids(test, "energy", 64);
	struct aet_machine *machine = test->priv;

	expect_state(test, fake, AET_OFF, "only 64 RMIDs of 576, so it is off; force=perf");
	KUNIT_EXPECT_EQ(test, hweight32(machine->served), 2);
	KUNIT_EXPECT_EQ(test, machine->num_rmids, 576);
}

static void too_few_rmids_can_be_forced(struct kunit *test)
{
	struct fake_region *fake = short_of_rmids(test, "1234, 0X26557651", 64);
	struct aet_machine *machine = test->priv;

	expect_state(test, fake, AET_FORCED, "only 64 RMIDs of 576");
	KUNIT_EXPECT_EQ(test, machine->num_rmids, 64);
	KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, 63, "c1_res", AET_RAW), 0);
	KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, 64, "c1_res", AET_RAW), UNAVAILABLE);
	KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, 64, "core_energy", AET_RAW), 0);
}

static void no_rmids_cannot_be_forced(struct kunit *test)
{
	expect_state(test, short_of_rmids(test, "perf", 0), AET_REFUSED, "it tracks no RMID");
}

static void disable_wins(struct kunit *test)
{
	struct aet_machine *machine = aet_fake_machine(test, 576, "perf", "Perf");

	expect_state(test, aet_fake_region(test, CWF_PERF, 0), AET_DISABLED, "disable=");
	KUNIT_EXPECT_EQ(test, machine->served, 0);
	aet_fake_serve(test, CWF_ENERGY, 0);
}

static void bad_parameters(struct kunit *test)
{
	struct aet_selection selection = {};

	KUNIT_EXPECT_EQ(test, aet_selection_parse(&selection, "force", "perf,power"), -EINVAL);
	selection.nr_guids = 0;
	KUNIT_EXPECT_EQ(test, aet_selection_parse(&selection, "force",
						  "1,2,3,4,5,6,7,8,9,a,b,c,d,e,f,10,11"), -EINVAL);
}

static void cpu_caps_the_rmids(struct kunit *test)
{
	struct aet_machine *machine = aet_fake_machine(test, 288, "", "");

	aet_fake_serve(test, CWF_ENERGY, 0);
	KUNIT_EXPECT_EQ(test, machine->num_rmids, 288);
}

static void layouts_must_agree_on_an_event(struct kunit *test)
{
	static const char text[] = "version 1\nguid 7\nkind energy\nrows 576\ntimestamp_hz 1\n"
				   "event core_energy joules 14 x\n";
	struct aet_machine *machine = aet_fake_machine(test, 576, "", "");
	char reason[AET_REASON_SIZE];

	KUNIT_ASSERT_EQ(test, aet_catalog_add(&machine->catalog, NULL, text, strlen(text), reason),
			0);
	aet_fake_serve(test, CWF_ENERGY, 0);
	expect_state(test, aet_fake_region(test, 7, 1), AET_REFUSED,
		     "core_energy is in joules with 14 fraction bits, expected joules with 18");
}

/* As if the file for GUID 7 had been loaded, with these lines after its head. */
static void install(struct kunit *test, const char *lines)
{
	struct aet_machine *machine = test->priv;
	char text[256], reason[AET_REASON_SIZE];
	int size = scnprintf(text, sizeof(text), "version 1\nguid 7\ntimestamp_hz 1\n%s", lines);
	u32 guid = 7;

	KUNIT_ASSERT_EQ(test, aet_catalog_add(&machine->catalog, &guid, text, size, reason), 0);
}

#define GOOD_FILE "kind energy\nrows 576\nevent core_energy joules 18 x\nevent heat kelvin 1 x\n"

static struct fake_region *region_of_the_file(struct kunit *test, int package)
{
	struct fake_region *fake = aet_fake_region(test, CWF_ENERGY, package);

	fake->info.guid = 7;
	return fake;
}

static void a_refused_file_leaves_nothing_behind(struct kunit *test)
{
	struct aet_machine *machine = aet_fake_machine(test, 576, "", "");

	install(test, "kind energy\nrows 5\nevent core_energy joules 14 x\nevent typo x 0 x\n");
	expect_state(test, region_of_the_file(test, 0), AET_REFUSED, "layout file");
	aet_fake_serve(test, CWF_ENERGY, 0);
	KUNIT_EXPECT_EQ(test, machine->nr_events, 2);
	KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, 1, "core_energy", AET_TOTAL), UNAVAILABLE);
	KUNIT_ASSERT_EQ(test, aet_machine_rescan(machine), 0);
	KUNIT_EXPECT_NULL(test, aet_catalog_find(&machine->catalog, 7));
	KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, 1, "core_energy", AET_TOTAL), UNAVAILABLE);
}

static void a_region_that_left_before_its_file_came_is_missed(struct kunit *test)
{
	struct aet_machine *machine = aet_fake_machine(test, 576, "", "");
	struct fake_region *gone = region_of_the_file(test, 0);

	expect_state(test, gone, AET_UNKNOWN, "no layout");
	aet_region_detach(machine, gone->info.device);
	install(test, GOOD_FILE);
	expect_state(test, region_of_the_file(test, 0), AET_ACTIVE, "");
	KUNIT_ASSERT_EQ(test, aet_machine_rescan(machine), 0);
	KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, 1, "heat", AET_TOTAL), UNAVAILABLE);
	expect_state(test, gone, AET_ACTIVE, "");
	KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, 1, "heat", AET_TOTAL), 0);
}

static void there_is_room_for_events_while_some_may_come(struct kunit *test)
{
	struct aet_machine *machine = aet_fake_machine(test, 576, "", "");
	struct fake_region *unknown = region_of_the_file(test, 0);

	for (unsigned int i = 0; i < machine->nr_packages; i++) {
		aet_machine_bound_events(machine);
		KUNIT_EXPECT_EQ(test, machine->max_events, AET_MAX_EVENTS);
		aet_fake_serve(test, CWF_ENERGY, machine->packages[i].id);
	}
	expect_state(test, unknown, AET_UNKNOWN, "no layout");
	aet_machine_bound_events(machine);
	KUNIT_EXPECT_EQ(test, machine->max_events, AET_MAX_EVENTS);

	aet_region_detach(machine, unknown->info.device);
	install(test, GOOD_FILE);
	expect_state(test, unknown, AET_ACTIVE, "");
	aet_machine_bound_events(machine);
	KUNIT_EXPECT_EQ(test, machine->max_events, 3);
	expect_state(test, aet_fake_region(test, CWF_ENERGY, 0), AET_ACTIVE, "");
	expect_state(test, aet_fake_region(test, CWF_PERF, 0), AET_REFUSED, "is reloaded");
}

static bool read_status(struct aet_region *region, unsigned int word, struct aet_status *status)
{
	bool responds;

	spin_lock(&region->lock);
	responds = aet_region_read_status(region, word, status);
	spin_unlock(&region->lock);
	return responds;
}

static u64 recent_energy(struct aet_package *package, u32 rmid)
{
	unsigned long flags = aet_package_lock(package);
	struct aet_sample sample;

	aet_package_read_locked(package, rmid, BIT(0), AET_TOTAL, AET_RECENT, &sample);
	aet_package_unlock(package, flags);
	return sample.count[0];
}

static void a_copy_is_never_behind_what_was_seen(struct kunit *test)
{
	struct aet_status status;
	struct aet_region *region;
	struct fake_region *fake;

	aet_fake_machine(test, 576, "", "");
	fake = aet_fake_region(test, CWF_ENERGY, 0);
	region = aet_fake_attach(test, fake);
	region->round_end = U64_MAX;
	*fake_counter(fake, 3, 0) += 1;
	KUNIT_EXPECT_EQ(test, recent_energy(region->package, 3), 1);
	*fake_counter(fake, 3, 0) += 99;
	KUNIT_EXPECT_EQ(test, recent_energy(region->package, 3), 1);

	/* An older word would now look like a restart. */
	KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, 3, "core_energy", AET_TOTAL), 100);
	KUNIT_EXPECT_EQ(test, recent_energy(region->package, 3), 100);
	KUNIT_EXPECT_EQ(test, region->package->restarts[3], 0);

	*fake_counter(fake, 3, 0) += 5;
	KUNIT_ASSERT_TRUE(test, read_status(region, AET_UPDATE_TIME, &status));
	KUNIT_EXPECT_EQ(test, recent_energy(region->package, 3), 105);
	*fake_counter(fake, 3, 0) += 5;
	fsleep(2 * AET_COPY_NS / NSEC_PER_USEC);
	KUNIT_EXPECT_EQ(test, recent_energy(region->package, 3), 110);
}

static void must_come_back_the_same(struct kunit *test)
{
	struct aet_machine *machine = aet_fake_machine(test, 576, "", "");
	struct fake_region *fake = aet_fake_serve(test, CWF_ENERGY, 0);

	aet_region_detach(machine, fake->info.device);
	fake->info.package = 1;
	expect_state(test, fake, AET_REFUSED, "it came back with another GUID, package");
	KUNIT_ASSERT_EQ(test, aet_machine_rescan(machine), 0);
	KUNIT_EXPECT_EQ(test, aet_fake_read(test, 0, 1, "core_energy", AET_TOTAL), UNAVAILABLE);
}

static void status_uses_the_layouts_rate(struct kunit *test)
{
	struct aet_status status;
	struct aet_region *region;
	struct fake_region *fake;

	aet_fake_machine(test, 576, "", "");
	fake = aet_fake_region(test, DMR_PERF, 0);
	region = aet_fake_attach(test, fake);
	*fake_status(fake, AET_LOSS_COUNT) = BIT_ULL(63) + 3;
	*fake_status(fake, AET_LOSS_TIME) = 25000001;
	*fake_status(fake, AET_UPDATE_TIME) = U64_MAX - 1;
	KUNIT_ASSERT_TRUE(test, read_status(region, AET_LOSS_COUNT, &status));
	KUNIT_EXPECT_EQ(test, status.word, BIT_ULL(63) + 3);
	KUNIT_ASSERT_TRUE(test, read_status(region, AET_LOSS_TIME, &status));
	KUNIT_EXPECT_EQ(test, status.time.tv_sec, 1);
	KUNIT_EXPECT_EQ(test, status.time.tv_nsec, 40);
	KUNIT_ASSERT_TRUE(test, read_status(region, AET_UPDATE_TIME, &status));
	KUNIT_EXPECT_EQ(test, status.time.tv_sec, 737869762948);
	KUNIT_EXPECT_EQ(test, status.time.tv_nsec, 382064560);
	*fake_status(fake, AET_UPDATE_TIME) = AET_ALL_ONES;
	KUNIT_EXPECT_FALSE(test, read_status(region, AET_UPDATE_TIME, &status));
}

static struct kunit_case region_cases[] = {
	KUNIT_CASE_PARAM(every_event_is_at_its_offset, layout_gen_params),
	KUNIT_CASE(one_name_at_two_offsets),
	KUNIT_CASE(energy_is_listed_first),
	KUNIT_CASE(wrong_size_leaves_no_partial_sum),
	KUNIT_CASE(bad_descriptions),
	KUNIT_CASE(same_memory_twice),
	KUNIT_CASE(too_few_rmids_is_off),
	KUNIT_CASE(too_few_rmids_can_be_forced),
	KUNIT_CASE(no_rmids_cannot_be_forced),
	KUNIT_CASE(disable_wins),
	KUNIT_CASE(bad_parameters),
	KUNIT_CASE(cpu_caps_the_rmids),
	KUNIT_CASE(layouts_must_agree_on_an_event),
	KUNIT_CASE(a_refused_file_leaves_nothing_behind),
	KUNIT_CASE(a_region_that_left_before_its_file_came_is_missed),
	KUNIT_CASE(there_is_room_for_events_while_some_may_come),
	KUNIT_CASE(a_copy_is_never_behind_what_was_seen),
	KUNIT_CASE(must_come_back_the_same),
	KUNIT_CASE(status_uses_the_layouts_rate),
	{}
};

static struct kunit_suite region_suite = {
	.name = "aet-region",
	.exit = aet_fake_exit,
	.test_cases = region_cases,
};

kunit_test_suite(region_suite);
