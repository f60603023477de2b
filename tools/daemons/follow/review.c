// SPDX-License-Identifier: GPL-2.0-only
#include "gauges.h"
#include "groups.h"
#include "lib/policy/balance.h"
#include "lib/workload/locks.h"
#include "names.h"
#include "place.h"
#include "pools.h"
#include "review.h"
#include "roster.h"
#include "seats.h"

/* Between reviews when nothing happens: while no count can be lost, and otherwise. */
#define QUIET_NS	(30 * NSEC_PER_SEC)
#define IDLE_NS		(10 * NSEC_PER_SEC)
/* How often pools are looked at, and how often while much wakes in them. */
#define WATCH_NS	(800 * NSEC_PER_MSEC)
#define CLOSE_WATCH_NS	(25 * NSEC_PER_MSEC)
/* Between the reviews that are needed to hand a group on. */
#define HURRY_NS	(50 * NSEC_PER_MSEC)
/* On Linux's own driver a snapshot is dear, so we hurry only within this part of a core. */
#define HURRY_PART	20
/* A group that was left is free once its count has stood still, and its last could have come. */
#define STILL_NS	(100 * NSEC_PER_MSEC)
#define LATE_NS		(10 * NSEC_PER_MSEC)
/* One that still counts after this long has a task that we have missed. */
#define STRAY_NS	NSEC_PER_SEC
/* A pool that does not stir is dealt so seldom that its cost does not grow with the machine. */
#define DEAL_NS_A_MEMBER (50 * NSEC_PER_MSEC)
#define LONGEST_DEAL_NS	(40 * NSEC_PER_SEC)
/* A reader's snapshot may still list a group that ours does not. */
#define UNLISTED_NS	(30 * NSEC_PER_SEC)
/* These stay with a group for its life, and would hide the next such fault. */
#define SPOILING_FLAGS	(AET_RESTARTED | AET_UNMEASURED)

void review_mount(struct follower *follower)
{
	char *path __free(malloc) =
		xasprintf("%s/mon_data/mon_PERF_PKG_%02d/" AET_ENERGY_EVENT,
			  aet_info(follower->aet)->mount, follower->tally.head.packages[0]);
	struct stat status = {}, own = {};
	unsigned int offered, counted;

	aet_rmids(follower->aet, &offered, &counted);
	follower->usable = MIN(offered, counted);
	stat(path, &status);
	fstat(follower->tally.fd, &own);
	if (status.st_mode != follower->counters.st_mode ||
	    status.st_gid != follower->counters.st_gid || !own.st_nlink) {
		follower->tally.first_length = 0;
		share_like(follower->holds_fd, &status);
	}
	follower->counters = status;
}

static unsigned int flags_of(const struct group *group)
{
	unsigned int flags = 0;

	for (size_t p = 0; p < TALLY_PACKAGES; p++)
		flags |= group->counts[p].flags;
	return flags;
}

/* Give those who were in it all that it has counted. */
static void settle(struct follower *follower, struct group *group)
{
	if (group->holder)
		group_credit(follower, group, group->holder);
	else
		pool_deal(follower, group, true);
	group_set_holder(follower, group, NULL);
}

/* It has been removed. */
static void close_group(struct follower *follower, struct group *group)
{
	while (!TAILQ_EMPTY(&group->seats))
		seat_set_group(follower, TAILQ_FIRST(&group->seats), NULL);
	settle(follower, group);
	policy_take(&group->control->policy, &group->place);
	group->control = NULL;
	group->entry.is_closed = true;
	group_touch(follower, group);
}

static void observe(struct follower *follower, struct group *group,
		    const struct aet_snapshot *snapshot)
{
	const struct aet_group *listed = aet_snapshot_find_id(snapshot, group->entry.entry.id);
	int event = aet_snapshot_find_event(snapshot, AET_ENERGY_EVENT);
	__u64 ns = snapshot->time - group->read, rise = 0;

	if (listed && (!group->control || !strcmp(listed->path, group->path)))
		rise = group_observe(follower, group, snapshot, listed);
	else
		listed = NULL;
	if (!group->control) {
		if (!listed && (!snapshot->totals || ns > UNLISTED_NS))
			group_forget(follower, group);
		return;
	}
	if (rise) {
		follower->counted += rise;
		follower->joules = aet_event_value(&snapshot->events[event], 1);
	}
	if (group->place.state != PLACE_POOL)
		group->gauged = 0;
	if (rise && !group->gauged)
		policy_warm(&group->control->policy, &group->place, rise * follower->joules, ns);
	if (!listed || !listed->exists) {
		close_group(follower, group);
	} else if (group->holder && rise) {
		names_note_use(follower, group->holder);
		/* There, a group that someone removes takes its count with it. */
		if (!snapshot->totals)
			group_credit(follower, group, group->holder);
	}
}

static bool has_drained(const struct follower *follower, const struct group *group)
{
	if (group->place.state != PLACE_DRAINING || !TAILQ_EMPTY(&group->seats) || group->lends ||
	    !follower->is_ready || (group->holder && group->holder->is_held) ||
	    group->read < group->left + LATE_NS || group->read < group->counted + STILL_NS ||
	    flags_of(group) & (AET_HELD | AET_STALE))
		return false;
	/* Without totals, a count is also unknown on a package where the group has never run. */
	for (size_t p = 0; follower->has_totals && p < follower->tally.head.nr_packages; p++) {
		if (!group->counts[p].known)
			return false;
	}
	return true;
}

static void remove_group(struct follower *follower, struct group *group)
{
	if (aet_group_remove(follower->aet, group->path))
		return;
	close_group(follower, group);
	follower->room++;
}

static void release(struct follower *follower, struct group *group)
{
	settle(follower, group);
	group->entry.old_flags = flags_of(group) & AET_DATA_LOSS;
	group->is_misnamed = true;
	group_touch(follower, group);
	if (flags_of(group) & SPOILING_FLAGS)
		remove_group(follower, group);
	else
		policy_release(&group->control->policy, &group->place);
}

static __u64 deal_period(const struct policy *policy)
{
	return MIN(LONGEST_DEAL_NS, MAX(WATCH_NS, DEAL_NS_A_MEMBER * policy->nr_members));
}

static void deal(struct follower *follower, struct group *pool)
{
	struct policy *policy = &pool->control->policy;
	bool is_overdue = follower->must_deal || pool->read >= pool->dealt + deal_period(policy);
	struct seat *seat;

	if (pool->place.state == PLACE_FREE || pool->place.state == PLACE_OWN ||
	    !(is_overdue || (pool->place.state == PLACE_POOL &&
			     (policy_is_stirring(policy, &pool->place) ||
			      (pool->nr_claims && pool->read >= pool->left + LATE_NS)))))
		return;
	pool_deal(follower, pool, is_overdue || !pool_has_energy(follower, pool));
	TAILQ_FOREACH(seat, &pool->seats, in_group) {
		if (seat->workload->is_changed)
			names_note_use(follower, seat->workload);
	}
	/* One who has woken does not wait until the other pools have been dealt. */
	if (!follower->tally.head.stopped && policy_promote(policy))
		place_moves(follower);
}

static void tend(struct follower *follower, struct group *group)
{
	if (has_drained(follower, group)) {
		release(follower, group);
		return;
	}
	if (!group->holder)
		deal(follower, group);
	if (TAILQ_EMPTY(&group->seats) && !group->lends && group->counted == group->read &&
	    group->read > group->left + STRAY_NS)
		follower->sweep.due = 0;
}

/* A group's flag says only that data was lost at some time in its life. */
static void check_losses(struct follower *follower, const struct aet_snapshot *snapshot)
{
	const struct aet_region *region;
	__u64 losses = 0;
	struct group *group;

	for (size_t i = 0; (region = aet_regions_get(snapshot->regions, i)); i++)
		losses += region->data_losses;
	TAILQ_FOREACH(group, &follower->groups, in_all) {
		unsigned int old = group->entry.old_flags;

		if (group->control && group->place.state == PLACE_FREE)
			group->entry.old_flags = flags_of(group) & AET_DATA_LOSS;
		else if (follower->reviewed && losses != follower->data_losses)
			group->entry.old_flags = 0;
		if (group->entry.old_flags != old)
			group_touch(follower, group);
	}
	follower->data_losses = losses;
}

static void check_holds(struct follower *follower)
{
	bool had = follower->has_holds;
	struct followed *workload;

	follower->has_holds = holds_have(follower->holds_fd, 1, LLONG_MAX - 1);
	if (!had && !follower->has_holds)
		return;
	TAILQ_FOREACH(workload, &follower->workloads, in_all) {
		__u64 id = workload->account.entry.id;
		bool is_held = follower->has_holds && holds_have(follower->holds_fd, id, id);

		if (is_held == workload->is_held)
			continue;
		workload->is_held = is_held;
		seats_update(workload);
	}
}

static size_t nr_groups(const struct policy *policy)
{
	return policy_capacity(policy) - policy->room;
}

/* A group cannot change its control group. So each gets a part of them by its workloads. */
static void share_among_controls(struct follower *follower)
{
	size_t groups = 0, members = 0;
	bool is_short = false;
	struct control *control;

	TAILQ_FOREACH(control, &follower->controls, in_all) {
		groups += nr_groups(&control->policy);
		members += control->policy.nr_members;
	}
	TAILQ_FOREACH(control, &follower->controls, in_all) {
		const struct policy *policy = &control->policy;

		is_short |= policy->nr_members > policy->counts[PLACE_OWN] &&
			    (nr_groups(policy) + 1) * members <= groups * policy->nr_members;
	}
	TAILQ_FOREACH(control, &follower->controls, in_all) {
		const struct policy *policy = &control->policy;

		if (is_short && follower->room <= 0 && !follower->refusal &&
		    policy->counts[PLACE_FREE] > !!policy->nr_members &&
		    (nr_groups(policy) - 1) * members >= groups * policy->nr_members)
			remove_group(follower, group_at(TAILQ_FIRST(&policy->places[PLACE_FREE])));
	}
}

static void balance(struct follower *follower, struct control *control,
		    const struct aet_snapshot *snapshot)
{
	struct policy *policy = &control->policy;
	struct member *member;

	if (!aet_snapshot_find_path(snapshot, control->path)) {
		while (!TAILQ_EMPTY(&policy->unplaced))
			seat_drop(follower, seat_of(TAILQ_FIRST(&policy->unplaced)));
		return;
	}
	groups_stock(follower, control, policy->nr_members - policy->counts[PLACE_OWN]);
	policy_balance(policy);
	/* aet stat must know that they are leaving their groups before it relies on those. */
	TAILQ_FOREACH(member, &policy->moves, in_moves)
		roster_touch(follower, seat_of(member)->workload);
}

static void follow_policy(struct follower *follower, struct group *group)
{
	struct seat *seat, *next;

	if (group->holder && group->place.state == PLACE_POOL) {
		roster_touch(follower, group->holder);
		settle(follower, group);
		group->dealt = group->read;
		TAILQ_FOREACH(seat, &group->seats, in_group)
			pool_join(follower, seat);
	}
	if (!group->has_stayers)
		return;
	group->has_stayers = false;
	for (seat = TAILQ_FIRST(&group->seats); seat; seat = next) {
		next = TAILQ_NEXT(seat, in_group);
		if (!seat->member.is_moving)
			place_seat(follower, seat);
	}
}

bool review(struct follower *follower)
{
	struct aet_snapshot *snapshot __free(snapshot) = NULL;
	__u64 start = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	struct control *control;
	struct group *group, *next;

	tally_set_busy(&follower->tally);
	follower->is_mounted = !groups_read(follower, &snapshot) ||
		(daemon_reopen_context(&follower->aet) && !groups_read(follower, &snapshot));
	follower->read_cost = clock_ns(CLOCK_THREAD_CPUTIME_ID) - start;
	follower->review_due = NEVER;
	if (!follower->is_mounted) {
		follower->reviewed = now();
		return true;
	}
	if (strcmp(snapshot->epoch, follower->tally.head.epoch))
		return false;
	if (follower->reviewed / IDLE_NS != snapshot->time / IDLE_NS || follower->must_deal)
		review_mount(follower);
	TAILQ_FOREACH(control, &follower->controls, in_all)
		control->policy.now = now();
	for (group = TAILQ_FIRST(&follower->groups); group; group = next) {
		next = TAILQ_NEXT(group, in_all);
		observe(follower, group, snapshot);
	}
	gauges_read(follower);
	check_losses(follower, snapshot);
	check_holds(follower);
	TAILQ_FOREACH(group, &follower->groups, in_all) {
		if (group->control)
			tend(follower, group);
	}
	names_rename(follower);
	if (!follower->tally.head.stopped) {
		share_among_controls(follower);
		TAILQ_FOREACH(control, &follower->controls, in_all)
			balance(follower, control, snapshot);
		TAILQ_FOREACH(group, &follower->groups, in_all)
			follow_policy(follower, group);
	}
	roster_forget(follower);
	follower->must_deal = false;
	follower->reviewed = snapshot->time;
	return true;
}

void review_gauges(struct follower *follower)
{
	struct control *control;
	struct place *pool;

	gauges_read(follower);
	if (holds_have(follower->holds_fd, 1, LLONG_MAX - 1))
		follower->review_due = 0;
	TAILQ_FOREACH(control, &follower->controls, in_all) {
		TAILQ_FOREACH(pool, &control->policy.places[PLACE_POOL], in_state) {
			if (policy_is_stirring(&control->policy, pool))
				follower->review_due = 0;
		}
	}
}

/* How often it needs a review, whatever its gauges say. They are read every @watch. */
static __u64 interval_for(const struct follower *follower, const struct policy *policy, __u64 watch)
{
	const struct place *last = TAILQ_LAST(&policy->places[PLACE_DRAINING], places);
	bool has_needs = !TAILQ_EMPTY(&policy->claims) || !TAILQ_EMPTY(&policy->unplaced);
	/* Each who wakes takes one from the stock, and that alone is no reason to hurry. */
	size_t least = policy_stock(policy) - policy_stock(policy) / 4;
	bool is_short = policy->counts[PLACE_FREE] + policy->room < least;
	__u64 interval = follower->has_totals ? QUIET_NS : IDLE_NS;
	struct place *pool;

	if (policy->counts[PLACE_POOL])
		interval = MIN(interval, MAX(WATCH_NS, deal_period(policy) / 2));
	if (last && (is_short || has_needs) && follower->reviewed < group_at(last)->left + STRAY_NS)
		return HURRY_NS;
	if (last || has_needs ||
	    (policy->counts[PLACE_POOL] && (is_short || follower->has_holds || follower->refusal)))
		interval = WATCH_NS;
	TAILQ_FOREACH(pool, &policy->places[PLACE_POOL], in_state) {
		if (policy_is_stirring(policy, pool))
			return HURRY_NS;
		if (group_at(pool)->nr_claims || !group_at(pool)->gauged)
			interval = MAX(watch, HURRY_NS);
	}
	return interval;
}

void review_schedule(struct follower *follower)
{
	__u64 interval = follower->is_mounted ? QUIET_NS : IDLE_NS;
	struct control *control;

	follower->gauges_due = NEVER;
	TAILQ_FOREACH(control, &follower->controls, in_all) {
		__u64 watch = policy_is_hurried(&control->policy) ? CLOSE_WATCH_NS : WATCH_NS;
		__u64 needed;

		if (!follower->is_mounted)
			break;
		needed = interval_for(follower, &control->policy, watch);
		interval = MIN(interval, needed);
		if (control->policy.counts[PLACE_POOL])
			follower->gauges_due = MIN(follower->gauges_due, follower->gauged + watch);
	}
	interval = MAX(interval, MIN(WATCH_NS, HURRY_PART * follower->read_cost));
	follower->review_due = MIN(follower->review_due, follower->reviewed + interval);
}
