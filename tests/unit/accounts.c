// SPDX-License-Identifier: GPL-2.0-only
/* What a reader makes of a snapshot and a tally. */
#include "lib/workload/accounts.h"
#include "unit.h"

#define WEB	(UNFOLLOWED_ID + 1)
#define GROUP(id, removed, count) \
	#id " 1 monitor " #id " 5 " removed " 0 - /mon_groups/aet-w-" #id " " #count "\n"
#define REST(folded) "1 - control 0 5 - 0 - / 1000\n0 - removed - 5 - 0 - - " #folded "\n"

struct books {
	struct tally_account removed, unfollowed, web;
	struct tally_group own, pool;
	bool is_dead;
};

/* Group 2 is web's, and 3 a pool. Web has had 30 from the one and 7 from the other. */
static struct books usual(void)
{
	return (struct books){
		.unfollowed.entry.id = UNFOLLOWED_ID,
		.web = { .entry.id = WEB, .group = 2, .counts = { 37 }, .estimated = { 7 } },
		.own = { .entry.id = 2, .holder = WEB, .credited = { { 30 } } },
		.pool = { .entry.id = 3, .credited = { { 7 } } },
	};
}

static struct accounts read_with(struct books *books, const char *text)
{
	struct accounts accounts = accounts_of(parse(text));
	struct tally tally = {
		.head.nr_packages = 1, .has_writer = !books->is_dead,
		.accounts = xcalloc(3, sizeof(void *)), .nr_accounts = 3,
		.groups = xcalloc(2, sizeof(void *)), .nr_groups = 2,
	};

	memcpy(tally.accounts, (void *[]){ &books->removed, &books->unfollowed, &books->web },
	       3 * sizeof(void *));
	memcpy(tally.groups, (void *[]){ &books->own, &books->pool }, 2 * sizeof(void *));
	accounts_apply(&accounts, tally);
	return accounts;
}

static __u64 count_of(const struct accounts *accounts, __u64 id)
{
	return account_count(accounts, accounts_find(accounts, id), 0).value;
}

static __u64 sum_of(const struct accounts *accounts)
{
	__u64 sum = accounts_waiting(accounts, 0);

	for (size_t i = 0; i < accounts->count; i++)
		sum += count_of(accounts, accounts->all[i].id);
	return sum;
}

static void a_holder_has_the_latest_and_a_pool_waits(void **state)
{
	struct books books = usual();
	struct accounts accounts __free(accounts) =
		read_with(&books, HEAD(1) REST(0) GROUP(2, "-", 50) GROUP(3, "-", 10));

	assert_int_equal(accounts.count, 3);
	assert_int_equal(count_of(&accounts, WEB), 57);
	assert_int_equal(account_estimated(&accounts, accounts_find(&accounts, WEB), 0), 7);
	assert_int_equal(accounts_find(&accounts, WEB)->group->id, 2);
	assert_int_equal(accounts_waiting(&accounts, 0), 3);
	assert_int_equal(sum_of(&accounts), 1060);
}

static void without_the_daemon_a_pool_has_a_row(void **state)
{
	struct books books = usual();
	struct accounts accounts __free(accounts) = {};

	books.is_dead = true;
	accounts = read_with(&books, HEAD(1) REST(0) GROUP(2, "-", 50) GROUP(3, "-", 10));
	assert_int_equal(count_of(&accounts, UNFOLLOWED_ID), 3);
	assert_int_equal(accounts_waiting(&accounts, 0), 0);
	assert_int_equal(sum_of(&accounts), 1060);
	assert_false(accounts.following);
}

static void a_removed_group_counts_once_before_and_after_it_is_folded(void **state)
{
	const char *const texts[] = {
		HEAD(1) REST(0) GROUP(2, "-", 30) GROUP(3, "9", 10),
		HEAD(1) REST(10) GROUP(2, "-", 30),
	};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		struct books books = usual();
		struct accounts accounts __free(accounts) = {};

		books.pool.is_closed = true;
		accounts = read_with(&books, texts[i]);
		assert_int_equal(count_of(&accounts, AET_REMOVED_ID), 3);
		assert_int_equal(sum_of(&accounts), 1040);
	}
}

static void a_tally_that_is_newer_than_the_snapshot_is_no_fall(void **state)
{
	struct books books = usual();
	struct accounts accounts __free(accounts) = {};
	struct aet_count count;

	books.own.read = 2 * NSEC_PER_SEC;
	books.pool.read = 2 * NSEC_PER_SEC;
	accounts = read_with(&books, HEAD(1) REST(0) GROUP(2, "-", 20));
	count = account_count(&accounts, accounts_find(&accounts, WEB), 0);
	assert_true(count.known && count.value == 37 && !count.flags);
	assert_int_equal(count_of(&accounts, AET_REMOVED_ID), 0);
}

static void a_holder_has_only_the_doubts_of_its_own_time(void **state)
{
	struct books books = usual();
	struct accounts accounts __free(accounts) = {};
	struct aet_count count;

	books.own.old_flags = AET_DATA_LOSS;
	accounts = read_with(&books, HEAD(1) REST(0) GROUP(3, "-", 7)
			     "2 1 monitor 2 5 - 0 held,data_loss /mon_groups/aet-w-2 -\n");
	count = account_count(&accounts, accounts_find(&accounts, WEB), 0);
	assert_false(count.known);
	assert_int_equal(count.flags, AET_HELD);
}

UNIT_TESTS(cmocka_unit_test(a_holder_has_the_latest_and_a_pool_waits),
	   cmocka_unit_test(without_the_daemon_a_pool_has_a_row),
	   cmocka_unit_test(a_removed_group_counts_once_before_and_after_it_is_folded),
	   cmocka_unit_test(a_tally_that_is_newer_than_the_snapshot_is_no_fall),
	   cmocka_unit_test(a_holder_has_only_the_doubts_of_its_own_time));
