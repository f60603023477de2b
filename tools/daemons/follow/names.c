// SPDX-License-Identifier: GPL-2.0-only
#include "groups.h"
#include "lookups.h"
#include "names.h"
#include "roster.h"
#include "seats.h"

/* Each try waits twice as long. After these, about three minutes, it is only repeated. */
#define FIRST_RETRY_NS	(50 * NSEC_PER_MSEC)
#define MAX_RETRIES	12
/* A runtime sets a container's limits after it has put the first task in, so we look again. */
#define SECOND_LOOK_NS	(2 * NSEC_PER_SEC)
#define SECOND_LOOKS	2
/* What is awaited is asked for this often, for as long as its workload is listed. */
#define AWAITED_NS	(15 * NSEC_PER_SEC)
/* A workload at work is looked up again this often, and one workload at most that often. */
#define REPEAT_NS	(60 * NSEC_PER_SEC)
#define REPEAT_GAP_NS	(500 * NSEC_PER_MSEC)

static void queue(struct followed *workload, struct workloads *look_ups)
{
	if (workload->look_ups)
		TAILQ_REMOVE(workload->look_ups, workload, in_look_ups);
	workload->look_ups = look_ups;
	if (look_ups)
		TAILQ_INSERT_TAIL(look_ups, workload, in_look_ups);
}

/* The times are rounded up, so that one pass over the queue serves many. */
static void retry(struct follower *follower, struct followed *workload, __u64 ns)
{
	workload->look_up_due = ns ? roundup(now() + ns, ns / 2) : now();
	follower->retries_due = MIN(follower->retries_due, workload->look_up_due);
	queue(workload, &follower->retries);
}

static void ask(struct follower *follower, struct followed *workload)
{
	queue(workload, NULL);
	if (workload->is_looking_up)
		return;
	if (!lookups_ask(follower->lookups, &workload->identity, workload)) {
		retry(follower, workload, REPEAT_NS);
		return;
	}
	workload->is_looking_up = true;
	workload->look_up_due = NEVER;
	workload->users++;
}

void names_note_use(struct follower *follower, struct followed *workload)
{
	if (workload->repeats_look_up && !workload->look_ups && !workload->stage &&
	    now() >= workload->look_up_due)
		queue(workload, &follower->repeats);
}

void names_note_arrival(struct follower *follower, struct followed *workload)
{
	names_note_use(follower, workload);
	if (!workload->identity.has_look_up || !workload->account.entry.id ||
	    (workload->look_up_due && (workload->account.is_named ||
				       !workload_is(&workload->identity.workload, "job"))))
		return;
	/* The answer that is on its way may be from before. */
	if (workload->is_looking_up)
		workload->look_up_due = 0;
	else
		retry(follower, workload, 0);
}

void names_look_up_all(struct follower *follower)
{
	struct followed *workload;

	TAILQ_FOREACH(workload, &follower->workloads, in_all) {
		if (workload->identity.has_look_up && !workload->stage)
			retry(follower, workload, 0);
	}
}

static void touch(struct follower *follower, struct followed *workload)
{
	struct seat *seat;

	roster_touch(follower, workload);
	TAILQ_FOREACH(seat, &workload->seats, in_workload) {
		if (!seat->group || !seat->group->holder)
			continue;
		seat->group->is_misnamed = true;
		group_touch(follower, seat->group);
	}
}

static void learn(struct follower *follower, struct followed *workload, struct identity *found)
{
	struct workload *known = &workload->identity.workload;

	identity_set(&workload->identity.tenant, "%s", found->tenant);
	seats_update(workload);
	if (workload_is_equal(known, &found->workload))
		return;
	/* What it has used so far stays under its old name. */
	if (workload->account.is_named && !workload_is_same(known, &found->workload)) {
		known = &workload->renamed;
		follower->has_renames = true;
		follower->review_due = 0;
	}
	free_workload(known);
	*known = found->workload;
	found->workload = (struct workload){};
	touch(follower, workload);
}

static void take_answer(struct follower *follower, struct lookup *lookup)
{
	struct followed *workload = lookup->owner;
	bool is_complete = lookup->result & LOOK_UP_COMPLETE, again = !workload->look_up_due;
	__u64 wait = NEVER;

	workload->users--;
	workload->is_looking_up = false;
	/* Otherwise it is of a helper, and a better part has turned up since. */
	if (lookup->identity.is_helper == workload->identity.is_helper) {
		learn(follower, workload, &lookup->identity);
		if (is_complete && !workload->account.is_named && !workload->identity.is_helper) {
			workload->account.is_named = true;
			roster_touch(follower, workload);
		}
	}
	workload->repeats_look_up = !is_complete || lookup->result & LOOK_UP_REPEAT;
	workload->look_up_due = now() + REPEAT_NS;
	if (!workload->account.removed && again)
		wait = 0;
	else if (!workload->account.removed && !is_complete &&
		 workload->failed_look_ups < MAX_RETRIES)
		wait = FIRST_RETRY_NS << workload->failed_look_ups++;
	else if (!workload->account.removed && lookup->result & LOOK_UP_REPEAT &&
		 workload->second_looks < SECOND_LOOKS)
		wait = SECOND_LOOK_NS << 3 * workload->second_looks++;
	if (lookup->result & LOOK_UP_AWAITED)
		wait = MIN(wait, AWAITED_NS);
	if (wait != NEVER)
		retry(follower, workload, wait);
}

static void ask_retries(struct follower *follower)
{
	__u64 time = now();

	follower->retries_due = NEVER;
	for (struct followed *workload = TAILQ_FIRST(&follower->retries), *next; workload;
	     workload = next) {
		next = TAILQ_NEXT(workload, in_look_ups);
		if (workload->look_up_due <= time)
			ask(follower, workload);
		else
			follower->retries_due = MIN(follower->retries_due, workload->look_up_due);
	}
}

__u64 names_tend(struct follower *follower)
{
	struct lookup *lookup;

	while ((lookup = lookups_take(follower->lookups))) {
		take_answer(follower, lookup);
		free_identity(&lookup->identity);
		free(lookup);
	}
	if (now() >= follower->retries_due)
		ask_retries(follower);
	if (!TAILQ_EMPTY(&follower->repeats) && now() >= follower->repeats_due) {
		ask(follower, TAILQ_FIRST(&follower->repeats));
		follower->repeats_due = now() + REPEAT_GAP_NS;
	}
	return MIN(follower->retries_due,
		   TAILQ_EMPTY(&follower->repeats) ? NEVER : follower->repeats_due);
}

void names_rename(struct follower *follower)
{
	struct followed *workload;
	struct group *group;

	if (!follower->has_renames)
		return;
	follower->has_renames = false;
	TAILQ_FOREACH(workload, &follower->workloads, in_all) {
		if (!workload->renamed.values[ATTR_KIND] || workload->account.removed)
			continue;
		TAILQ_FOREACH(group, &follower->groups, in_all) {
			if (group->holder != workload)
				continue;
			group_credit(follower, group, workload);
			group->taken = clock_ns(CLOCK_BOOTTIME);
			group_touch(follower, group);
		}
		roster_rename(follower, workload);
		touch(follower, workload);
	}
}
