// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeping a target's tasks in our groups.
 *
 * A task inherits its group when it is forked, so once a whole tree is ours it stays
 * ours. The later passes are for tasks that enter a cgroup from outside, for a child
 * that was being forked just as its parent moved, and for those that others take.
 */
#include <unistd.h>

#include "cli/error.h"
#include "target.h"

#define MAX_PASSES 100

static void note_miss(struct target *target, const char *escaped)
{
	subject_flag(target->session->subjects, AET_INCOMPLETE);
	if (target->first_miss)
		return;
	target->first_miss = xstrdup(escaped);
	aet_unescape(target->first_miss);
}

static void give_back_leavers(struct target *target, const struct tids *ours, struct tids *wanted)
{
	struct task task;

	tids_sort(wanted);
	for (size_t i = 0; i < ours->count; i++) {
		pid_t tid = ours->all[i];

		if (tids_have(wanted, tid) || !task_read(tid, &task) || task.exiting)
			continue;
		if (aet_custody_give_back(target->session->borrowed, tid))
			note_miss(target, aet_error());
		else
			target->some_left = true;
	}
}

/* Returns whether it was moved. A failure ends the program unless it is a @latecomer. */
static bool take(struct target *target, pid_t tid, bool latecomer)
{
	/* A latecomer is left to any other measurement that has it, or the two would fight. */
	unsigned int how = session_may_take(target->session) & ~(latecomer ? AET_TAKE_MEASURED : 0);
	int result = aet_custody_take(target->session->borrowed, tid, how);

	if (result < 0 && latecomer) {
		note_miss(target, aet_error());
		return false;
	}
	if (must(result) && tids_have(&target->held, tid))
		note_miss(target, "another program moved one out of our group for a while");
	else if (result && target->cgroup_dir)
		coverage_arrival(&target->coverage, tid);
	return result;
}

/* Returns whether it moved any thread. */
static bool take_pass(struct target *target, bool latecomers)
{
	struct tids ours __free(tids) = {}, wanted __free(tids) = {};
	bool moved = false;

	ours.count = must(aet_custody_tasks(target->session->borrowed, &ours.all));
	target->kind->list(target, &wanted);
	if (target->cgroup_dir)
		give_back_leavers(target, &ours, &wanted);
	for (size_t i = 0; i < wanted.count; i++) {
		if (wanted.all[i] != getpid() && !tids_have(&ours, wanted.all[i]))
			moved |= take(target, wanted.all[i], latecomers);
	}
	return moved;
}

static void take_all(struct target *target, bool latecomers)
{
	for (int pass = 1; take_pass(target, latecomers) && pass < MAX_PASSES;)
		pass++;
	free_tids(&target->held);
	target->held.count = must(aet_custody_tasks(target->session->borrowed, &target->held.all));
	if (target->cgroup_dir)
		coverage_update(&target->coverage, target->cgroup_dir, &target->held,
				target->some_left);
	target->some_left = false;
}

void target_follow(struct target *target)
{
	if (target->kind->list)
		take_all(target, true);
}

void target_attach(struct target *target)
{
	struct session *session = target->session;

	if (!target->kind->list) {
		for (size_t i = 0; i < session->nr_subjects; i++)
			target->kind->add_groups(target, i);
		return;
	}
	take_all(target, false);
	/* An empty cgroup needs a group too: to fail now if we cannot make one, and to read 0. */
	if (!session->subjects->meter->since)
		must(aet_custody_prepare(session->borrowed, 0,
					 AET_TAKE_MONITORED | AET_TAKE_MEASURED, NULL));
}

bool target_has_ended(const struct target *target)
{
	return target->kind->has_ended && target->kind->has_ended(target);
}

void free_target(struct target *target)
{
	free(target->first_miss);
	free_tids(&target->held);
	free_coverage(&target->coverage);
	free(target->processes);
	free(target->cgroup_dir);
}
