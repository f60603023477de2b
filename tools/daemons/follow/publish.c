// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "publish.h"

/* How late a review may be before we count as hung. */
#define GRACE_NS (3 * NSEC_PER_SEC)

static void put_workload(struct follower *follower, struct followed *workload)
{
	struct tally_account *account = &workload->account;
	const struct seat *first = TAILQ_FIRST(&workload->seats);
	bool has_group;
	struct seat *seat;

	account->is_apart = true;
	TAILQ_FOREACH(seat, &workload->seats, in_workload)
		account->is_apart &= seat->group && seat->group->holder &&
				     seat->member.place == &seat->group->place;
	has_group = first && account->is_apart && !TAILQ_NEXT(first, in_workload);
	account->group = has_group ? first->group->entry.entry.id : 0;
	account->group_since = has_group ? first->group->taken : 0;
	tally_put_account(&follower->tally, account, workload->identity.key,
			  workload->identity.tenant, &workload->identity.workload);
}

static void put_group(struct follower *follower, struct group *group)
{
	group->entry.holder = group->holder ? group->holder->account.entry.id : 0;
	tally_put_group(&follower->tally, &group->entry);
}

/* For aet_workload_read(). A free group has none. */
static int write_record(const struct group *group)
{
	const struct tenant *tenant = group->place.tenant;
	struct workload pool __free(workload) = {};
	char *path __free(malloc) = NULL;

	if (group->holder)
		return workload_write(group->path, &group->holder->identity.workload);
	if (TAILQ_EMPTY(&group->seats)) {
		path = xasprintf(AET_WORKLOAD_DIR "/%s", basename(group->path));
		unlink(path);
		return 0;
	}
	pool = workload_named(POOL_KIND, tenant ? tenant->name : "common");
	return workload_write(group->path, &pool);
}

static void put_changes(struct follower *follower)
{
	__u64 time = now();
	struct followed *workload;
	struct group *group;

	TAILQ_FOREACH(workload, &follower->changed_workloads, in_changed) {
		workload->is_changed = false;
		workload->changed = time;
		put_workload(follower, workload);
	}
	TAILQ_INIT(&follower->changed_workloads);
	TAILQ_FOREACH(group, &follower->changed_groups, in_changed) {
		group->is_changed = false;
		put_group(follower, group);
		if (group->is_misnamed && group->control && write_record(group) &&
		    !follower->tally_error)
			print_failure();
		group->is_misnamed = false;
	}
	TAILQ_INIT(&follower->changed_groups);
}

static void put_times(struct follower *follower)
{
	struct tally_head *head = &follower->tally.head;
	__u64 time = clock_ns(CLOCK_BOOTTIME), monotonic = now();

	if (follower->is_ready && (!head->following_since || time > head->due))
		head->following_since = time;
	head->due = time + MAX(follower->review_due, monotonic) - monotonic + GRACE_NS;
}

static bool write_tally(struct follower *follower)
{
	struct followed *workload;
	struct group *group;

	if (!tally_is_outdated(&follower->tally))
		return tally_commit(&follower->tally);
	tally_begin_anew(&follower->tally);
	TAILQ_FOREACH(workload, &follower->workloads, in_all)
		put_workload(follower, workload);
	TAILQ_FOREACH(group, &follower->groups, in_all)
		put_group(follower, group);
	return tally_replace(&follower->tally, &follower->counters);
}

void publish(struct follower *follower)
{
	int error;

	if (follower->is_mounted)
		put_times(follower);
	put_changes(follower);
	error = write_tally(follower) ? 0 : errno;
	if (error && error != follower->tally_error)
		warning("cannot write " TALLY_FILE ": %s; make room in /run", strerror(error));
	follower->tally_error = error;
}
