// SPDX-License-Identifier: GPL-2.0-only
/*
 * A child inherits its parent's group, so only a task that enters a cgroup has to be
 * moved, with whatever it has started before we come.
 */
#include "cgroups.h"
#include "lib/workload/locks.h"
#include "names.h"
#include "place.h"
#include "seats.h"
#include "trace.h"

#define MAX_PASSES	8
#define LATECOMERS_NS	(10 * NSEC_PER_MSEC)
/* For each workload. What moves faster among its own cgroups is left to the sweep. */
#define NEWS_AT_ONCE	600
#define NEWS_A_SECOND	200
#define BRISK_NEWS	32
/* How long seats are moved before we look for news again. */
#define MOVES_NS	(2 * NSEC_PER_MSEC)

static bool is_foreign(const char *path)
{
	return aet_path_is_monitor(path) && !aet_path_is_followed(path);
}

/* Returns whether it was moved. The caller has moves_lock(). */
static bool move(struct follower *follower, pid_t tid, struct followed *workload)
{
	char from[AET_PATH_SIZE], control[AET_PATH_SIZE];
	const struct seat *seat;
	const char *to;
	int err;

	if (aet_group_of_task(tid, from) || is_foreign(from))
		return false;
	aet_path_control(from, control);
	seat = seat_get(follower, workload, control);
	/* With no group anywhere, it must at least not stay on the bill that it came from. */
	to = seat->group ? seat->group->path : control;
	if (!strcmp(from, to))
		return false;
	err = aet_group_move(follower->aet, tid, from, to);
	/* Container runtimes remove groups that are empty. The review finds the seat another. */
	if (err == -ENOENT)
		follower->review_due = 0;
	return !err;
}

/* NULL if it is not to be placed. */
static struct cgroup *cgroup_of(struct follower *follower, pid_t tid)
{
	char *path __free(malloc) = process_cgroup(tid), *name __free(malloc) = NULL;
	struct task task = {};

	if (!path || *path != '/')
		return NULL;
	/* Only the root cgroup has kernel threads that are nobody's. */
	if (!path[1] && (!task_read(tid, &task) || task.exiting))
		return NULL;
	name = task.in_kernel ? read_file("/proc/%d/comm", tid) : NULL;
	if (name && !strcmp(name, "aet-rmid-probe"))
		return NULL;
	/* A zombie must not start its workload again. */
	if (path[1] && !cgroup_find(follower, path) && (!task_read(tid, &task) || task.exiting))
		return NULL;
	return cgroup_get(follower, task.in_kernel ? KERNEL_CGROUP : path);
}

void place_thread(struct follower *follower, pid_t tid)
{
	struct cgroup *cgroup = cgroup_of(follower, tid);
	int lock;

	if (!cgroup)
		return;
	cgroup->sweep = follower->sweep.number;
	lock = moves_lock();
	move(follower, tid, cgroup->workload);
	moves_unlock(lock);
	if (!cgroup->workload->look_up_due)
		names_note_arrival(follower, cgroup->workload);
}

static struct tids threads_in(const struct follower *follower, const struct cgroup *cgroup)
{
	struct tids threads = {};

	tids_add_text(&threads,
		      read_file("%s%s/cgroup.threads", follower->host.cgroups, cgroup->path));
	tids_sort(&threads);
	return threads;
}

/* Only the threads that are new since the last time, and the @arrivers. */
static void place_cgroup(struct follower *follower, struct cgroup *cgroup,
			 const struct tids *arrivers)
{
	int lock = moves_lock();
	bool moved = true;

	for (int pass = 0; moved && pass < MAX_PASSES; pass++, arrivers = NULL) {
		struct tids threads = threads_in(follower, cgroup);

		moved = false;
		for (size_t i = 0; i < threads.count; i++) {
			if (!tids_have(&cgroup->placed, threads.all[i]) ||
			    (arrivers && tids_have(arrivers, threads.all[i])))
				moved |= move(follower, threads.all[i], cgroup->workload);
		}
		free_tids(&cgroup->placed);
		cgroup->placed = threads;
	}
	moves_unlock(lock);
}

static void expect_latecomers(struct follower *follower, struct cgroup *cgroup)
{
	if (!cgroup->has_latecomers)
		TAILQ_INSERT_TAIL(&follower->latecomers, cgroup, in_latecomers);
	cgroup->has_latecomers = true;
	follower->latecomers_due = MIN(follower->latecomers_due, now() + LATECOMERS_NS);
}

/* Whether the workload that could cause any amount of this news has caused too much. */
static bool is_flood(struct follower *follower, const struct cgroup *cgroup)
{
	const char *maker = cgroup->workload->identity.maker;

	cgroup = (maker ? cgroup_find(follower, maker) : NULL) ?: cgroup;
	follower->is_brisk |= cgroup->workload->news.spent > BRISK_NEWS;
	return !allowance_take(&cgroup->workload->news, NEWS_AT_ONCE, NEWS_A_SECOND);
}

static void task_arrived(void *context, pid_t pid)
{
	struct follower *follower = context;
	bool is_repeat = pid == follower->last_arriver;
	struct tids threads __free(tids) = {};
	struct cgroup *cgroup;

	if (!follower->is_mounted)
		return;
	/* All of a batch had happened before we looked, so one look at a task is enough. */
	cgroup = is_repeat ? cgroup_find_id(follower, follower->last_cgroup) :
			     cgroup_of(follower, pid);
	follower->last_arriver = pid;
	follower->last_cgroup = cgroup ? cgroup->id : 0;
	if (cgroup && is_flood(follower, cgroup)) {
		follower->is_flooded = true;
		return;
	}
	if (!cgroup || is_repeat)
		return;
	tids_add_threads(cgroup_is_top(cgroup) ? &threads : &follower->arrivers, pid);
	for (size_t i = 0; i < threads.count; i++)
		place_thread(follower, threads.all[i]);
	if (cgroup_is_top(cgroup) || cgroup->has_arrivals)
		return;
	TAILQ_INSERT_TAIL(&follower->arrivals, cgroup, in_arrivals);
	cgroup->has_arrivals = true;
}

static void cgroup_emptied(void *context, const char *path)
{
	struct cgroup *cgroup = cgroup_find(context, path);

	/* The others go with their part, or at the next sweep. */
	if (cgroup && cgroup->is_part)
		cgroup_check(context, cgroup);
}

static void events_lost(void *context)
{
	struct follower *follower = context;

	follower->is_flooded = true;
}

void place_arrivals(struct follower *follower)
{
	static const struct trace_handlers handlers = { task_arrived, cgroup_emptied, events_lost };

	follower->last_arriver = 0;
	if (follower->trace_fd < 0 || !trace_read(follower->trace_fd, &handlers, follower))
		return;
	tids_sort(&follower->arrivers);
	while (!TAILQ_EMPTY(&follower->arrivals)) {
		struct cgroup *cgroup = TAILQ_FIRST(&follower->arrivals);

		TAILQ_REMOVE(&follower->arrivals, cgroup, in_arrivals);
		cgroup->has_arrivals = false;
		place_cgroup(follower, cgroup, &follower->arrivers);
		expect_latecomers(follower, cgroup);
		names_note_arrival(follower, cgroup->workload);
	}
	free_tids(&follower->arrivers);
}

void place_latecomers(struct follower *follower)
{
	follower->latecomers_due = NEVER;
	while (!TAILQ_EMPTY(&follower->latecomers)) {
		struct cgroup *cgroup = TAILQ_FIRST(&follower->latecomers);

		TAILQ_REMOVE(&follower->latecomers, cgroup, in_latecomers);
		cgroup->has_latecomers = false;
		place_cgroup(follower, cgroup, NULL);
	}
}

/* What a borrowed task uses is billed to the group that it came from, and it goes back there. */
static bool has_lent(const struct follower *follower, const struct followed *workload)
{
	char path[AET_PATH_SIZE];
	struct cgroup *cgroup;

	TAILQ_FOREACH(cgroup, &workload->cgroups, in_workload) {
		struct tids threads __free(tids) = threads_in(follower, cgroup);

		for (size_t i = 0; i < threads.count; i++) {
			if (!aet_group_of_task(threads.all[i], path) && is_foreign(path))
				return true;
		}
	}
	return false;
}

void place_seat(struct follower *follower, struct seat *seat)
{
	struct group *group = group_at(seat->member.place);
	struct cgroup *cgroup;

	if (seat->group == group)
		return;
	if (seat->group && seat->group->lends && has_lent(follower, seat->workload)) {
		seat->group->has_stayers = true;
		return;
	}
	seat_set_group(follower, seat, group);
	TAILQ_FOREACH(cgroup, &seat->workload->cgroups, in_workload) {
		/* Only a sweep tells the kernel's threads from the others. */
		if (cgroup_is_top(cgroup)) {
			follower->sweep.due = 0;
			follower->sweep.rested = 0;
			continue;
		}
		free_tids(&cgroup->placed);
		place_cgroup(follower, cgroup, NULL);
		expect_latecomers(follower, cgroup);
	}
}

bool place_moves(struct follower *follower)
{
	__u64 deadline = now() + MOVES_NS;
	struct control *control;

	TAILQ_FOREACH(control, &follower->controls, in_all) {
		struct member *member;

		while ((member = policy_next_move(&control->policy))) {
			place_seat(follower, seat_of(member));
			if (now() > deadline)
				return true;
		}
	}
	return false;
}
