// SPDX-License-Identifier: GPL-2.0-only
/* The reader of the snapshot file, and differences between snapshots. */
#include "unit.h"

#define ROOT(flags, count) "1 - control 0 5 - 0 " flags " / " count "\n"

static const char sample[] =
	"version 1\ntime 81\nrealtime 1798\nnews of later versions\nlent 7 1\nepoch 5f0c\n"
	"event core_energy joules 18\nevent pcnt cycles 0\nrepaid 1 0 0 0\n"
	"columns path id parent kind rmid colour created removed package flags core_energy pcnt\n"
	"/mon_groups/a\\040b\\377 7 1 monitor - red 60 70 3 held,novel,forced 786432 -\n"
	"/ 1 - control 0 red 50 - 3 - 1 18446744073709551615\n"
	"- 0 - removed - red 50 - 0 - 0 0\n"
	"/ 1 - control 0 red 50 - 0 - 2 3\n";

static void rows_in_any_order_and_news_are_read(void **state)
{
	struct aet_snapshot *snapshot __free(snapshot) = parse(sample);
	const struct aet_group *root = aet_snapshot_find_path(snapshot, "/");
	const struct aet_group *gone = aet_snapshot_find_id(snapshot, 7);

	assert_int_equal(snapshot->nr_groups, 3);
	assert_int_equal(snapshot->nr_packages, 2);
	assert_int_equal(snapshot->packages[1], 3);
	assert_int_equal(aet_group_count(root, 0, 1).value, 3);
	assert_int_equal(aet_group_count(root, 3, 1).value, UINT64_MAX);
	assert_string_equal(gone->path, "/mon_groups/a b\377");
	assert_int_equal(gone->rmid, -1);
	assert_int_equal(aet_group_count(gone, 3, 0).flags, AET_HELD | AET_FORCED);
	assert_false(aet_group_count(gone, 3, 1).known);
	assert_near(aet_event_value(snapshot->events, aet_group_count(gone, 3, 0).value), 3, 0);
	assert_null(aet_snapshot_find_path(snapshot, gone->path));
}

static void bad_text_is_refused_with_the_reason(void **state)
{
	static const char *const cases[][2] = {
		{ "", "bad head" },
		{ "version 2\n", "not of version 1" },
		{ "version 1\nepoch e\n", "bad head" },
		{ "version 1\ntime soon\n", "line 2 of the snapshot has a bad time" },
		{ "version 1\nevent a\" joules 0\n", "malformed" },
		{ "version 1\nevent a joules 28\n", "malformed" },
		{ "version 1\nepoch e\ncolumns id\n", "list of columns" },
		{ HEAD(1) "1 - control\n", "line 6 of the snapshot has a bad number of fields" },
		{ HEAD(1) ROOT("-", "18446744073709551616"), "bad count" },
		{ HEAD(1) ROOT("-", "-1"), "bad count" },
		{ HEAD(1) ROOT("-", ""), "bad count" },
		{ HEAD(1) ROOT("-", "1") ROOT("-", "2"), "repeats a row" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct aet_snapshot *snapshot;

		assert_true(try_parse(&snapshot, cases[i][0]) < 0);
		assert_contains(aet_error(), cases[i][1]);
		assert_null(snapshot);
	}
}

static void damaged_text_is_read_or_refused(void **state)
{
	static const char bytes[] = "\t\n\\-,0179a\377";
	int refused = 0;

	for (int round = 0; round < 5000; round++) {
		struct aet_snapshot *snapshot __free(snapshot) = NULL;
		char text[sizeof(sample)];

		memcpy(text, sample, sizeof(text));
		for (int n = lrand48() % 3; n >= 0; n--)
			text[lrand48() % (sizeof(text) - 1)] = bytes[lrand48() % sizeof(bytes)];
		refused += !!try_parse(&snapshot, text);
		for (size_t i = 0; snapshot && i < snapshot->nr_groups; i++) {
			const struct aet_group *group = aet_snapshot_group(snapshot, i);

			assert_ptr_equal(aet_snapshot_find_id(snapshot, group->id), group);
		}
		if (snapshot)
			aet_snapshot_bill_lenders(snapshot);
	}
	assert_in_range(refused, 1, 4999);
}

static void differences(void **state)
{
	static const struct {
		const char *before, *after;
		bool totals;
		struct {
			bool known;
			__s64 count;
			unsigned int flags;
		} delta;
	} cases[] = {
		{ ROOT("-", "18446744073709551610"), ROOT("-", "9"), true, { true, 15, 0 } },
		{ "", ROOT("-", "9"), true, { true, 9, 0 } },
		{ "", ROOT("-", "9"), false, { false, 0, AET_UNAVAILABLE } },
		{ ROOT("-", "-"), ROOT("-", "9"), true, { false, 0, AET_UNAVAILABLE } },
		{ ROOT("-", "-"), ROOT("-", "9"), false, { true, 9, AET_HELD } },
		{ ROOT("-", "9"), ROOT("-", "4"), false, { false, -5, AET_RESTARTED } },
		{ ROOT("held", "1"), ROOT("-", "9"), true, { true, 8, AET_HELD } },
		{ ROOT("data_loss", "1"), ROOT("data_loss,restarted", "9"), true,
		  { true, 8, AET_RESTARTED } },
		{ ROOT("-", "9") "2 1 monitor 1 5 - 0 - /mon_groups/a 10\n",
		  ROOT("-", "8") "2 1 monitor 1 5 - 0 - /mon_groups/a 90\n", false,
		  { true, 0, 0 } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char *first __free(malloc) = xasprintf(HEAD(1) "%s", cases[i].before);
		char *second __free(malloc) = xasprintf(HEAD(2) "%s", cases[i].after);
		struct aet_snapshot *before __free(snapshot) = parse(first);
		struct aet_snapshot *after __free(snapshot) = parse(second);
		const struct aet_group *root = aet_snapshot_group(after, 0);
		struct aet_count delta;
		__u64 fallen = 0;

		after->totals = cases[i].totals;
		delta = aet_snapshot_delta(before, after, root, 0, AET_ENERGY_EVENT, &fallen);
		assert_int_equal(delta.known, cases[i].delta.known);
		assert_int_equal(delta.value - fallen, cases[i].delta.count);
		assert_int_equal(delta.flags, cases[i].delta.flags);
		after->epoch = "f";
		delta = aet_snapshot_delta(before, after, root, 0, AET_ENERGY_EVENT, &fallen);
		assert_false(delta.known);
	}
}

UNIT_TESTS(cmocka_unit_test(rows_in_any_order_and_news_are_read),
	   cmocka_unit_test(bad_text_is_refused_with_the_reason),
	   cmocka_unit_test(damaged_text_is_read_or_refused),
	   cmocka_unit_test(differences));
