// SPDX-License-Identifier: GPL-2.0-only
#include "cgroups.h"
#include "groups.h"
#include "kernel/uapi/aet_threads.h"
#include "place.h"
#include "roster.h"
#include "sweep.h"

#define THREADS_AT_ONCE	512
/* How long a piece of it takes, before we look for news again. */
#define PIECE_NS	(2 * NSEC_PER_MSEC)
/* How often the records of groups that have gone are looked for. */
#define EXPIRY_NS	(240 * NSEC_PER_SEC)

/* A sweep waits this long after the last, and at least this many times what that took. */
struct pace {
	__u64 ns;
	unsigned int factor;
};

/* With the module's list, only what was out of place is dear, and that is no reason to wait. */
static const struct pace listed = { 45 * NSEC_PER_SEC, 0 };
static const struct pace unlisted = { 45 * NSEC_PER_SEC, 500 };
/* Without the tracepoints, or when news has been dropped. */
static const struct pace hurried = { NSEC_PER_SEC, 50 };
#define LONGEST_HURRIED_NS (10 * NSEC_PER_SEC)

/* Returns how many there are, or -1 if there is no module to ask. */
static int list_threads(const struct follower *follower, struct aet_thread *threads)
{
	struct aet_thread_query query = {
		(unsigned long)threads, THREADS_AT_ONCE, follower->sweep.after
	};

	return groups_ask_module(follower, AET_IOC_THREADS, &query);
}

static bool is_in_place(const struct follower *follower, const struct cgroup *cgroup, __u32 rmid)
{
	struct seat *seat;

	TAILQ_FOREACH(seat, &cgroup->workload->seats, in_workload) {
		if (seat->group && seat->group->rmid == (int)rmid)
			return true;
	}
	return rmid < MAX_RMIDS && follower->is_foreign[rmid];
}

/* These two return whether the sweep is over. */
static bool sweep_list(struct follower *follower, __u64 deadline)
{
	struct aet_thread threads[THREADS_AT_ONCE];
	int count = list_threads(follower, threads);
	struct sweep *sweep = &follower->sweep;
	struct cgroup *cgroup = NULL;

	if (count < 0) {
		sweep->has_list = false;
		tids_add_threads(&sweep->processes, 0);
		return false;
	}
	for (const struct aet_thread *thread = threads; thread < threads + count; thread++) {
		sweep->after = thread->tid;
		if (!cgroup || cgroup->id != thread->cgroup)
			cgroup = cgroup_find_id(follower, thread->cgroup);
		if (cgroup && cgroup_is_top(cgroup) && thread->flags & AET_THREAD_KERNEL)
			cgroup = cgroup_find(follower, KERNEL_CGROUP);
		if (cgroup && is_in_place(follower, cgroup, thread->rmid)) {
			cgroup->sweep = sweep->number;
			continue;
		}
		cgroup = NULL;
		place_thread(follower, thread->tid);
		if (now() > deadline)
			return false;
	}
	return count < THREADS_AT_ONCE;
}

static bool sweep_proc(struct follower *follower, __u64 deadline)
{
	struct tids *processes = &follower->sweep.processes;

	while (processes->count && now() <= deadline) {
		struct tids threads __free(tids) = {};

		tids_add_threads(&threads, processes->all[--processes->count]);
		for (size_t i = 0; i < threads.count; i++)
			place_thread(follower, threads.all[i]);
	}
	return !processes->count;
}

/* A cgroup comes after those above it, and only one with none below is dropped. */
static void check_cgroups(struct follower *follower)
{
	struct cgroup *cgroup, *previous;

	for (cgroup = TAILQ_LAST(&follower->cgroups, cgroups); cgroup; cgroup = previous) {
		previous = TAILQ_PREV(cgroup, cgroups, in_all);
		if (cgroup->sweep != follower->sweep.number && TAILQ_EMPTY(&cgroup->children))
			cgroup_check(follower, cgroup);
	}
}

/* Those of an earlier daemon that we have not met by now have ended meanwhile. */
static void end_inherited(struct follower *follower)
{
	struct followed *workload;

	TAILQ_FOREACH(workload, &follower->workloads, in_all) {
		if (workload->is_inherited && !workload->stage && *workload->identity.key)
			roster_end(follower, workload);
	}
}

static void finish(struct follower *follower)
{
	struct sweep *sweep = &follower->sweep;
	const struct pace *pace = sweep->has_list ? &listed : &unlisted;
	__u64 rest = MAX(hurried.ns, hurried.factor * sweep->cost);

	sweep->is_running = false;
	free_tids(&sweep->processes);
	check_cgroups(follower);
	if (now() >= follower->expiry_due) {
		groups_expire_records(follower, false);
		follower->expiry_due = now() + EXPIRY_NS;
	}
	if (follower->trace_fd < 0)
		pace = &hurried;
	sweep->due = MIN(sweep->due, now() + MAX(pace->ns, pace->factor * sweep->cost));
	sweep->rested = MIN(sweep->rested,
			    now() + (sweep->has_list ? MIN(rest, LONGEST_HURRIED_NS) : rest));
	if (follower->is_ready)
		return;
	end_inherited(follower);
	follower->is_ready = true;
	follower->review_due = 0;
}

__u64 sweep_tend(struct follower *follower)
{
	struct sweep *sweep = &follower->sweep;
	bool is_over;
	__u64 start;

	if (!sweep->is_running && now() < MAX(sweep->due, sweep->rested))
		return MAX(sweep->due, sweep->rested);
	start = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	if (!sweep->is_running) {
		*sweep = (struct sweep){
			.number = sweep->number + 1, .is_running = true, .has_list = true,
			.due = NEVER, .rested = NEVER,
		};
		/* aetfs may have been mounted over Linux's own driver. */
		daemon_reopen_context(&follower->aet);
	}
	is_over = (sweep->has_list ? sweep_list : sweep_proc)(follower, now() + PIECE_NS);
	sweep->cost += clock_ns(CLOCK_THREAD_CPUTIME_ID) - start;
	if (is_over)
		finish(follower);
	return 0;
}
