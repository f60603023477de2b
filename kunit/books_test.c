// SPDX-License-Identifier: GPL-2.0-only
/* Totals by group, and the snapshot: what needs a clock that the test sets, or an exact race. */
#include "books/listing.h"
#include "kunit/fake.h"

/* Far ahead of the real clock, so that only the test makes time pass. */
#define START	(KTIME_MAX / 2)
#define RMIDS	16

/* One energy region, on package 0. */
static struct scene {
	struct fake_region *fake;
	struct aet_books *books;
	struct aet_group *root;
	unsigned long last_ino;
} scene;

static struct aet_group *add(struct kunit *test, struct aet_group *parent, const char *name,
			     u32 rmid)
{
	struct aet_group *group;

	scene.last_ino += 2;
	group = aet_books_add(scene.books, parent, name, scene.last_ino,
			      parent ? 0 : scene.last_ino + 1, rmid, rmid == AET_NO_RMID);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, group);
	return group;
}

static void remove(struct aet_group *group, ktime_t now)
{
	aet_books_remove(scene.books, group->ino, now);
}

static u64 *counter(u32 rmid)
{
	return fake_counter(scene.fake, rmid, 0);
}

static u64 total(struct aet_group *group)
{
	u64 count;

	return aet_account_read(scene.books->ledgers[0], &group->accounts[0], 0, false, &count) ?
		UNAVAILABLE : count;
}

static char *snapshot(struct kunit *test, ktime_t now)
{
	char *text, *copy;
	size_t length;

	text = aet_books_snapshot(scene.books, now, &length);
	KUNIT_ASSERT_NOT_NULL(test, text);
	copy = kunit_kzalloc(test, length + 1, GFP_KERNEL);
	if (copy)
		memcpy(copy, text, length);
	kvfree(text);
	KUNIT_ASSERT_NOT_NULL(test, copy);
	return copy;
}

static int open_books(struct kunit *test)
{
	struct aet_machine *machine = aet_fake_machine(test, RMIDS, "", "");

	scene = (struct scene){ .fake = aet_fake_serve(test, DMR_ENERGY, 0) };
	*counter(0) += 77 * JOULE;
	/* As tight as a complete machine's, so that KASAN sees a count out of place. */
	machine->max_events = machine->nr_events;
	scene.books = aet_books_create(machine);
	KUNIT_ASSERT_NOT_NULL(test, scene.books);
	scene.root = add(test, NULL, "", 0);
	return 0;
}

static void close_books(struct kunit *test)
{
	if (scene.books)
		aet_books_destroy(scene.books);
	aet_fake_exit(test);
}

static void starts_at_zero(struct kunit *test)
{
	struct aet_group *group;

	KUNIT_EXPECT_EQ(test, total(scene.root), 0);
	*counter(1) += 100 * JOULE;
	group = add(test, scene.root, "a", 1);
	KUNIT_EXPECT_EQ(test, total(group), 0);
	*counter(1) += 3 * JOULE;
	KUNIT_EXPECT_EQ(test, total(group), 3 * JOULE);
	KUNIT_EXPECT_EQ(test, total(scene.root), 3 * JOULE);
	EXPECT_CONTAINS(test, snapshot(test, START), "\t0\t-\t-\t26214400\t0\n");
}

static void invalid_counter_as_baseline(struct kunit *test)
{
	struct aet_group *group;

	*counter(1) = 100;
	group = add(test, scene.root, "a", 1);
	EXPECT_CONTAINS(test, snapshot(test, START), "\t0\theld\t/mon_groups/a\t0\t0\n");
	*counter(1) = VALID | 103;
	KUNIT_EXPECT_EQ(test, total(group), 3);
	EXPECT_CONTAINS(test, snapshot(test, START), "\t0\t-\t/mon_groups/a\t3\t0\n");
}

static void empty_counter_as_baseline(struct kunit *test)
{
	struct aet_group *hiding, *restarted;

	for (u32 rmid = 1; rmid <= 2; rmid++) {
		*counter(rmid) += 100 * JOULE;
		aet_fake_read(test, 0, rmid, "core_energy", AET_TOTAL);
		*counter(rmid) = 0;
	}
	hiding = add(test, scene.root, "hiding", 1);
	restarted = add(test, scene.root, "restarted", 2);
	EXPECT_CONTAINS(test, snapshot(test, START), "\t0\t-\t/mon_groups/hiding\t0\t0\n");
	*counter(1) = VALID | 103 * JOULE;
	*counter(2) = VALID | 2 * JOULE;
	KUNIT_EXPECT_EQ(test, total(hiding), 3 * JOULE);
	KUNIT_EXPECT_EQ(test, total(restarted), 2 * JOULE);
	EXPECT_CONTAINS(test, snapshot(test, START), "\t0\t-\t/mon_groups/restarted\t");
}

static void a_move_while_held_is_flagged(struct kunit *test)
{
	struct aet_group *from = add(test, NULL, "A", 1), *to = add(test, NULL, "B", 2);
	struct aet_group *group = add(test, from, "x", 3);
	char *text;

	*counter(3) = 40;
	KUNIT_EXPECT_EQ(test, aet_books_move(scene.books, group, to, "x"), 0);
	text = snapshot(test, START);
	EXPECT_CONTAINS(test, text, "\t0\tunmeasured\t/A\t");
	EXPECT_CONTAINS(test, text, "\t0\tunmeasured\t/B\t");
}

static void old_parents_removal_comes_before_the_move(struct kunit *test)
{
	struct aet_group *from = add(test, NULL, "A", 1), *to = add(test, NULL, "B", 2);
	struct aet_group *group = add(test, from, "x", 3), *revived;

	*counter(3) += 40;
	remove(from, START);
	revived = aet_books_get_removed(scene.books, group->ino);
	KUNIT_EXPECT_PTR_EQ(test, revived, group);
	aet_group_put(revived);
	KUNIT_EXPECT_EQ(test, aet_books_move(scene.books, group, to, "y"), 0);
	*counter(3) += 2;
	KUNIT_EXPECT_EQ(test, total(to), 2);
	EXPECT_CONTAINS(test, snapshot(test, START + AET_KEEP_REMOVED_NS),
			"\t-\t0\t-\t/B/mon_groups/y\t42\t0\n");
}

static void late_counts_reach_a_removed_group(struct kunit *test)
{
	struct aet_group *group = add(test, scene.root, "a", 1);

	*counter(1) += 5;
	remove(group, START);
	*counter(1) += 2;
	KUNIT_EXPECT_EQ(test, total(scene.root), 7);
	*counter(1) += 1;
	EXPECT_CONTAINS(test, snapshot(test, START + AET_DRAIN_NS + 1), "/mon_groups/a\t8\t0\n");
	/* Its count is final now. */
	*counter(1) += 100;
	EXPECT_CONTAINS(test, snapshot(test, START + NSEC_PER_SEC), "/mon_groups/a\t8\t0\n");
	KUNIT_EXPECT_EQ(test, total(scene.root), 8);
}

static void new_owner_comes_before_the_removal(struct kunit *test)
{
	struct aet_group *old = add(test, scene.root, "old", 1), *new;
	char *text;

	*counter(1) += 5;
	new = add(test, scene.root, "new", 1);
	*counter(1) += 20;
	remove(old, START);
	KUNIT_EXPECT_EQ(test, total(new), 20);
	KUNIT_EXPECT_EQ(test, total(scene.root), 25);
	text = snapshot(test, START);
	EXPECT_CONTAINS(test, text, "/mon_groups/old\t5\t0\n");
}

static void removed_groups_fold_after_five_minutes(struct kunit *test)
{
	struct aet_group *control = add(test, NULL, "A", 1);
	char *text;

	add(test, control, "x", 2);
	*counter(1) += 1;
	*counter(2) += 10;
	remove(control, START);
	text = snapshot(test, START + 300 * NSEC_PER_SEC - 1);
	EXPECT_CONTAINS(test, text, "\t/A\t1\t0\n");
	EXPECT_CONTAINS(test, text, "\t/A/mon_groups/x\t10\t0\n");
	EXPECT_CONTAINS(test, text, "\t0\t-\t-\t0\t0\n");
	text = snapshot(test, START + 300 * NSEC_PER_SEC);
	KUNIT_EXPECT_NULL(test, strstr(text, "/A"));
	EXPECT_CONTAINS(test, text, "\t0\t-\t-\t11\t0\n");
}

static void only_so_many_removed_groups_are_kept(struct kunit *test)
{
	for (int i = 0; i < 1024 + 3; i++) {
		struct aet_group *group = add(test, scene.root, "a", 1 + i % (RMIDS - 1));

		*counter(group->rmid) += 1;
		remove(group, START);
	}
	KUNIT_EXPECT_EQ(test, scene.books->nr_removed, 1024);
	KUNIT_EXPECT_EQ(test, total(scene.root), 1027);
	EXPECT_CONTAINS(test, snapshot(test, START), "\t0\t-\t-\t3\t0\n");
}

static void outage_with_one_owner(struct kunit *test)
{
	struct aet_group *gone = add(test, scene.root, "gone", 2), *group;

	aet_region_detach(test->priv, scene.fake->info.device);
	group = add(test, scene.root, "a", 1);
	*counter(1) += 4;
	*counter(2) += 30;
	remove(gone, START);
	KUNIT_EXPECT_EQ(test, total(group), UNAVAILABLE);
	EXPECT_CONTAINS(test, snapshot(test, START + NSEC_PER_SEC), "/mon_groups/gone\t-\t-\n");
	aet_fake_attach(test, scene.fake);
	KUNIT_EXPECT_EQ(test, total(group), 4);
	KUNIT_EXPECT_EQ(test, total(scene.root), 34);
}

static void outage_with_two_owners_bills_neither(struct kunit *test)
{
	struct aet_group *group = add(test, scene.root, "old", 1);
	char *text;

	aet_region_detach(test->priv, scene.fake->info.device);
	*counter(1) += 30;
	remove(group, START);
	group = add(test, scene.root, "new", 1);
	*counter(1) += 4;
	aet_fake_attach(test, scene.fake);
	KUNIT_EXPECT_EQ(test, total(group), 0);
	*counter(1) += 1;
	text = snapshot(test, START);
	EXPECT_CONTAINS(test, text, "\t0\tunmeasured\t/mon_groups/old\t0\t0\n");
	EXPECT_CONTAINS(test, text, "\t0\tunmeasured\t/mon_groups/new\t1\t0\n");
	EXPECT_CONTAINS(test, text, "\t0\t-\t-\t34\t0\n");
}

static void outage_that_outlasts_a_removed_row(struct kunit *test)
{
	struct aet_group *group = add(test, scene.root, "a", 1);

	*counter(1) += 30;
	aet_region_detach(test->priv, scene.fake->info.device);
	remove(group, START);
	snapshot(test, START + AET_KEEP_REMOVED_NS);
	aet_fake_attach(test, scene.fake);
	EXPECT_CONTAINS(test, snapshot(test, START + AET_KEEP_REMOVED_NS), "\t0\t-\t-\t30\t0\n");
}

static void flags_belong_to_those_who_were_there(struct kunit *test)
{
	struct aet_group *before = add(test, scene.root, "before", 1);
	char *text;

	add(test, scene.root, "during", 2);
	remove(before, START);
	*counter(2) += 1000;
	snapshot(test, START);
	*counter(2) = VALID;
	/* Another reader, such as perf, sees the restart first. */
	aet_fake_read(test, 0, 2, "core_energy", AET_TOTAL);
	*fake_status(scene.fake, AET_LOSS_COUNT) = 3;
	add(test, scene.root, "after", 3);
	text = snapshot(test, START);
	EXPECT_CONTAINS(test, text, "\t0\t-\t/mon_groups/before\t");
	EXPECT_CONTAINS(test, text, "\t0\trestarted,data_loss\t/mon_groups/during\t1000\t");
	EXPECT_CONTAINS(test, text, "\t0\t-\t/mon_groups/after\t");
}

static void unknown_rmid(struct kunit *test)
{
	char *text;

	KUNIT_EXPECT_EQ(test, total(add(test, scene.root, "a", AET_NO_RMID)), UNAVAILABLE);
	*counter(9) += 6;
	text = snapshot(test, START);
	EXPECT_CONTAINS(test, text, "\t0\t-\t-\t6\t0\n");
	EXPECT_CONTAINS(test, text, "\n2\t1\tmonitor\t-\t");
	EXPECT_CONTAINS(test, text, "\t0\tunmeasured\t/mon_groups/a\t-\t-\n");
	EXPECT_CONTAINS(test, text, "\t0\tunmeasured\t/\t0\t0\n");
}

static void a_removed_control_group_takes_no_children(struct kunit *test)
{
	struct aet_group *gone = add(test, NULL, "A", 1), *group = add(test, scene.root, "x", 2);

	remove(gone, START);
	KUNIT_EXPECT_EQ(test, aet_books_move(scene.books, group, gone, "x"), -EAGAIN);
	KUNIT_EXPECT_EQ(test, PTR_ERR(aet_books_add(scene.books, gone, "y", 99, 0, 3, false)),
			-EAGAIN);
}

static void a_group_that_lost_its_rmid_can_have_another(struct kunit *test)
{
	struct aet_group *wrong = add(test, scene.root, "wrong", 1);
	struct aet_group *right = add(test, scene.root, "right", 1);

	KUNIT_EXPECT_FALSE(test, aet_books_know_rmid(scene.books, wrong));
	aet_books_assign(scene.books, wrong, 2);
	KUNIT_EXPECT_TRUE(test, aet_books_know_rmid(scene.books, right));
	*counter(1) += 5;
	*counter(2) += 20;
	KUNIT_EXPECT_EQ(test, total(right), 5);
	KUNIT_EXPECT_EQ(test, total(wrong), 20);
}

/* Or a slow reader would see a group's count twice: in its row, and as folded. */
static void a_listing_outlasts_changes(struct kunit *test)
{
	struct aet_group *group = add(test, scene.root, "a", 1);
	struct aet_listing *listing = aet_listing_take(scene.books);

	KUNIT_ASSERT_NOT_NULL(test, listing);
	*counter(1) += 5;
	KUNIT_EXPECT_EQ(test, aet_books_move(scene.books, group, add(test, NULL, "B", 2), "b"), 0);
	remove(group, START);
	EXPECT_CONTAINS(test, snapshot(test, START + AET_KEEP_REMOVED_NS), "\t0\t-\t-\t5\t0\n");
	KUNIT_EXPECT_EQ(test, listing->nr_groups, 2);
	KUNIT_EXPECT_STREQ(test, listing->groups[1].name, "a");
	KUNIT_EXPECT_TRUE(test, listing->groups[1].parent == scene.root);
	KUNIT_EXPECT_EQ(test, listing->groups[1].group->accounts[0].own[0], 5);
	KUNIT_EXPECT_EQ(test, listing->folded[0][0], 0);
	aet_listing_free(listing);
}

static void read_counts(struct kunit *test, const struct aet_choice *choice, ktime_t now)
{
	size_t length;
	char *counts = aet_books_counts(scene.books, choice, now, &length);

	KUNIT_EXPECT_NOT_NULL(test, counts);
	kvfree(counts);
}

static void a_reader_of_one_event_costs_a_removed_group_no_other(struct kunit *test)
{
	static const struct aet_choice energy = {
		.flags = AET_CHOOSE_EVENTS, .nr_events = 1, .events = { "core_energy" },
	};

	remove(add(test, scene.root, "a", 1), START);
	*fake_counter(scene.fake, 1, 0) += 3;
	*fake_counter(scene.fake, 1, 1) += 7;
	read_counts(test, &energy, START + 2 * AET_DRAIN_NS);
	EXPECT_CONTAINS(test, snapshot(test, START + 3 * AET_DRAIN_NS), "\t/mon_groups/a\t3\t7\n");
}

static void bad_choices(struct kunit *test)
{
	struct aet_choice *choice = kunit_kzalloc(test, sizeof(*choice), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, choice);
	KUNIT_EXPECT_EQ(test, aet_choice_check(choice), 0);
	/* Its first four words are flags, two counts and one that is reserved. */
	for (u32 *word = (u32 *)choice; word < (u32 *)choice->events; *word++ = 0) {
		*word = AET_CHOICE_EVENTS + 4;
		KUNIT_EXPECT_EQ(test, aet_choice_check(choice), -EINVAL);
	}
	memset(choice->events, 'x', sizeof(choice->events));
	memset(choice->groups, 'x', sizeof(choice->groups));
	choice->nr_events = 1;
	KUNIT_EXPECT_EQ(test, aet_choice_check(choice), -EINVAL);
	swap(choice->nr_events, choice->nr_groups);
	KUNIT_EXPECT_EQ(test, aet_choice_check(choice), -EINVAL);
}

/* KASAN checks that the buffer was large enough. */
static void longest_names(struct kunit *test)
{
	static const struct aet_choice everything;
	char *name = kunit_kzalloc(test, PATH_MAX, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, name);
	memset(name, 0xff, PATH_MAX - 1);
	add(test, add(test, NULL, name, 1), name, 2);
	KUNIT_EXPECT_GT(test, strlen(snapshot(test, START)), 2 * 3 * 4 * (PATH_MAX - 1));
	read_counts(test, &everything, START);
}

static struct kunit_case books_cases[] = {
	KUNIT_CASE(starts_at_zero),
	KUNIT_CASE(invalid_counter_as_baseline),
	KUNIT_CASE(empty_counter_as_baseline),
	KUNIT_CASE(a_move_while_held_is_flagged),
	KUNIT_CASE(old_parents_removal_comes_before_the_move),
	KUNIT_CASE(late_counts_reach_a_removed_group),
	KUNIT_CASE(new_owner_comes_before_the_removal),
	KUNIT_CASE(removed_groups_fold_after_five_minutes),
	KUNIT_CASE(only_so_many_removed_groups_are_kept),
	KUNIT_CASE(outage_with_one_owner),
	KUNIT_CASE(outage_with_two_owners_bills_neither),
	KUNIT_CASE(outage_that_outlasts_a_removed_row),
	KUNIT_CASE(flags_belong_to_those_who_were_there),
	KUNIT_CASE(unknown_rmid),
	KUNIT_CASE(a_removed_control_group_takes_no_children),
	KUNIT_CASE(a_group_that_lost_its_rmid_can_have_another),
	KUNIT_CASE(a_listing_outlasts_changes),
	KUNIT_CASE(a_reader_of_one_event_costs_a_removed_group_no_other),
	KUNIT_CASE(bad_choices),
	KUNIT_CASE(longest_names),
	{}
};

static struct kunit_suite books_suite = {
	.name = "aet-books",
	.init = open_books,
	.exit = close_books,
	.test_cases = books_cases,
};

kunit_test_suite(books_suite);
