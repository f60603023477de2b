// SPDX-License-Identifier: GPL-2.0-only
#include "groups.h"
#include "pools.h"
#include "roster.h"
#include "seats.h"

/* A runtime can leave a cgroup empty for a moment as it starts a container. */
#define EMPTY_NS	(20 * NSEC_PER_MSEC)
/* A service that restarts within this time goes on in the same account. */
#define LINGER_NS	(10 * NSEC_PER_SEC)

void seat_set_group(struct follower *follower, struct seat *seat, struct group *group)
{
	struct group *old = seat->group;

	if (old == group)
		return;
	if (old) {
		if (!old->holder)
			pool_leave(follower, seat);
		TAILQ_REMOVE(&old->seats, seat, in_group);
		old->left = now();
	}
	seat->group = group;
	roster_touch(follower, seat->workload);
	if (!group)
		return;
	if (group->place.state == PLACE_OWN)
		group_set_holder(follower, group, seat->workload);
	else
		pool_join(follower, seat);
	if (TAILQ_EMPTY(&group->seats)) {
		group->dealt = now();
		group->is_misnamed = true;
		group_touch(follower, group);
	}
	TAILQ_INSERT_TAIL(&group->seats, seat, in_group);
}

/* The machine's own two rows have no cgroup that would give their CPU time. */
static bool is_pinned(const struct followed *workload)
{
	return workload->is_held || workload_is(&workload->identity.workload, "system");
}

/* One that still counts for it, as after a daemon was killed. */
static struct place *former_place(const struct follower *follower, const struct seat *seat)
{
	struct group *group;

	TAILQ_FOREACH(group, &follower->groups, in_all) {
		if (!seat->workload->users)
			break;
		if (group->holder == seat->workload && group->control == seat->control &&
		    group->place.state == PLACE_DRAINING)
			return &group->place;
	}
	return NULL;
}

struct seat *seat_get(struct follower *follower, struct followed *workload, const char *control)
{
	struct place *former;
	struct seat *seat;
	struct seat *known;

	TAILQ_FOREACH(known, &workload->seats, in_workload) {
		if (!strcmp(known->control->path, control))
			return known;
	}
	roster_open(follower, workload);
	seat = xcalloc(1, sizeof(*seat));
	seat->workload = workload;
	seat->control = control_get(follower, control);
	seat->member.pinned = is_pinned(workload);
	TAILQ_INSERT_TAIL(&workload->seats, seat, in_workload);
	former = former_place(follower, seat);
	/* One for it, and the one that is kept for a common pool. */
	if (!former)
		groups_stock(follower, seat->control, 2);
	seat->control->policy.now = now();
	policy_add(&seat->control->policy, &seat->member, workload->identity.tenant, former);
	seat_set_group(follower, seat, group_at(seat->member.place));
	return seat;
}

void seat_drop(struct follower *follower, struct seat *seat)
{
	seat_set_group(follower, seat, NULL);
	policy_remove(&seat->control->policy, &seat->member);
	TAILQ_REMOVE(&seat->workload->seats, seat, in_workload);
	free(seat);
}

void seats_update(struct followed *workload)
{
	struct seat *seat;

	TAILQ_FOREACH(seat, &workload->seats, in_workload) {
		policy_set_tenant(&seat->control->policy, &seat->member, workload->identity.tenant);
		policy_pin(&seat->control->policy, &seat->member, is_pinned(workload));
	}
}

/* Units that have a cgroup for each run are one workload, which comes back often. */
static bool lingers(const struct followed *workload)
{
	const struct identity *identity = &workload->identity;

	return workload->account.entry.id && !workload->is_inherited &&
	       (workload_is(&identity->workload, "service") ||
		(workload_is(&identity->workload, "scope") &&
		 strcmp(identity->key, identity->part)));
}

static void drop_seats(struct follower *follower, struct followed *workload)
{
	while (!TAILQ_EMPTY(&workload->seats))
		seat_drop(follower, TAILQ_FIRST(&workload->seats));
}

static __u64 first_due(const struct workloads *stage, __u64 ns)
{
	return TAILQ_EMPTY(stage) ? NEVER : TAILQ_FIRST(stage)->stage_since + ns;
}

__u64 seats_end_workloads(struct follower *follower)
{
	__u64 time = now();

	while (first_due(&follower->emptied, EMPTY_NS) <= time) {
		struct followed *workload = TAILQ_FIRST(&follower->emptied);

		/* It keeps its group only while that is no other's loss. */
		if (!lingers(workload) || follower->refusal ||
		    follower->room < follower->usable / 2)
			drop_seats(follower, workload);
		if (lingers(workload))
			roster_stage(workload, &follower->lingering);
		else
			roster_end(follower, workload);
	}
	while (first_due(&follower->lingering, LINGER_NS) <= time) {
		struct followed *workload = TAILQ_FIRST(&follower->lingering);

		drop_seats(follower, workload);
		roster_end(follower, workload);
	}
	return MIN(first_due(&follower->emptied, EMPTY_NS),
		   first_due(&follower->lingering, LINGER_NS));
}
