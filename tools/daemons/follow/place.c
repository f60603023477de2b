// SPDX-License-Identifier: GPL-2.0-only
/*
 * A child inherits its parent's group, so only a task that enters a cgroup has to be
 * moved, with whatever it has started before we come.
 */
#include <errno.h>
#include <search.h>
#include <string.h>
#include <sys/param.h>

#include "follower.h"
#include "lib/workload/locks.h"
#include "trace.h"

#define MAX_PASSES		8
#define LATECOMERS_NS		(10 * NSEC_PER_MSEC)
/* For each workload. What moves faster among its own cgroups is left to the sweep. */
#define MAX_NEWS_A_SECOND	100
#define PROCESSES_BETWEEN_NEWS	32

/* Returns whether it was moved. */
static bool place_thread(struct follower *follower, pid_t tid, const char *cgroup)
{
	char from[AET_PATH_SIZE], control[AET_PATH_SIZE];
	const char *to;
	int err;

	if (aet_group_of_task(tid, from) ||
	    (aet_path_is_monitor(from) && !aet_path_is_followed(from)))
		return false;
	aet_path_control(from, control);
	/* With no group anywhere, it must at least not stay on the bill that it came from. */
	to = groups_choose(follower, cgroup, control) ?: control;
	if (!strcmp(from, to))
		return false;
	err = aet_group_move(follower->aet, tid, from, to);
	/* Container runtimes remove groups that are empty. */
	if (err == -ENOENT)
		groups_recount(follower);
	return !err || err == -ENOENT;
}

static bool place_threads(struct follower *follower, const struct tids *threads, const char *cgroup)
{
	int lock = moves_lock();
	bool moved = false;

	for (size_t i = 0; i < threads->count; i++)
		moved |= place_thread(follower, threads->all[i], cgroup);
	moves_unlock(lock);
	return moved;
}

static void place_process(struct follower *follower, pid_t pid)
{
	char *cgroup __free(malloc) = process_cgroup(pid), *name __free(malloc) = NULL;
	struct tids threads __free(tids) = {};
	struct task task = {};

	if (!cgroup || *cgroup != '/')
		return;
	/* Only the root cgroup has kernel threads that are nobody's. */
	if (!cgroup[1] && (!task_read(pid, &task) || task.exiting))
		return;
	name = task.in_kernel ? read_file("/proc/%d/comm", pid) : NULL;
	if (name && !strcmp(name, "aet-rmid-probe"))
		return;
	/* It has ended, and awaits its parent. */
	if (strstr(cgroup, " (deleted)") && task_read(pid, &task) && task.exiting)
		return;
	tids_add_threads(&threads, pid);
	place_threads(follower, &threads, task.in_kernel ? KERNEL_CGROUP : cgroup);
}

static void place_cgroup(struct follower *follower, const char *cgroup)
{
	for (int pass = 0; pass < MAX_PASSES; pass++) {
		struct tids threads __free(tids) = {};

		tids_add_text(&threads, read_file("%s%s/cgroup.threads", follower->root, cgroup));
		if (!place_threads(follower, &threads, cgroup))
			return;
	}
}

static int compare_texts(const void *a, const void *b)
{
	return strcmp(a, b);
}

static void cgroups_add(struct cgroups *cgroups, const char *cgroup)
{
	if (tfind(cgroup, &cgroups->tree, compare_texts))
		return;
	allocated(tsearch(xstrdup(cgroup), &cgroups->tree, compare_texts));
	cgroups->count++;
}

/* Take any one out, to be freed. */
static char *cgroups_pop(struct cgroups *cgroups)
{
	char *cgroup = cgroups->count ? *(char **)cgroups->tree : NULL;

	if (cgroup) {
		tdelete(cgroup, &cgroups->tree, compare_texts);
		cgroups->count--;
	}
	return cgroup;
}

void cgroups_clear(struct cgroups *cgroups)
{
	while (cgroups->count)
		free(cgroups_pop(cgroups));
}

/* Whether the workload that could cause any amount of this news has caused too much. */
static bool is_flood(struct follower *follower, const char *cgroup)
{
	__u64 second = now() / NSEC_PER_SEC;
	struct followed *workload;

	workload = workload_add(follower, cgroup);
	if (workload->identity.maker)
		workload = workload_add(follower, workload->identity.maker);
	workload->news = workload->second == second ? workload->news + 1 : 1;
	workload->second = second;
	if (workload_is(&workload->identity.workload, "job"))
		workload_look_again(follower, workload);
	return workload->news > MAX_NEWS_A_SECOND;
}

static void task_arrived(void *context, pid_t pid)
{
	char *cgroup __free(malloc) = process_cgroup(pid);
	struct follower *follower = context;

	if (!cgroup || *cgroup != '/')
		return;
	if (is_flood(follower, cgroup))
		follower->flooded = true;
	else if (cgroup[1])
		cgroups_add(&follower->arrivals, cgroup);
	else
		place_process(follower, pid);
}

static void cgroup_emptied(void *context, const char *cgroup)
{
	struct followed *workload = workload_find(context, cgroup);

	if (workload)
		workload_doubt(context, workload);
}

static void events_lost(void *context)
{
	struct follower *follower = context;

	follower->flooded = true;
}

void place_arrivals(struct follower *follower)
{
	static const struct trace_handlers handlers = { task_arrived, cgroup_emptied, events_lost };
	char *cgroup;

	if (follower->daemon.news_fd < 0 ||
	    !trace_read(follower->daemon.news_fd, &handlers, follower))
		return;
	while ((cgroup = cgroups_pop(&follower->arrivals))) {
		place_cgroup(follower, cgroup);
		cgroups_add(&follower->latecomers, cgroup);
		follower->latecomers_due = MIN(follower->latecomers_due, now() + LATECOMERS_NS);
		free(cgroup);
	}
}

void place_latecomers(struct follower *follower)
{
	char *cgroup;

	follower->latecomers_due = NEVER;
	while ((cgroup = cgroups_pop(&follower->latecomers))) {
		place_cgroup(follower, cgroup);
		free(cgroup);
	}
}

static void place_subtree(struct follower *follower, const struct followed *workload)
{
	char *dir __free(malloc) = xasprintf("%s%s", follower->root, workload->identity.part);
	struct tids threads __free(tids) = {};

	tids_add_cgroup(&threads, dir);
	for (size_t i = 0; i < threads.count; i++) {
		if (task_process(threads.all[i]) == threads.all[i])
			place_process(follower, threads.all[i]);
	}
}

void place_waiting(struct follower *follower)
{
	follower->promotion_due = NEVER;
	/* Oldest first. If one of root's gets no group, neither will those after it. */
	for (struct followed *workload = TAILQ_FIRST(&follower->all);
	     workload && follower->nr_waiting; workload = TAILQ_NEXT(workload, in_all)) {
		if (!workload->waiting || workload->identity.maker)
			continue;
		workload->waiting = false;
		follower->nr_waiting--;
		if (workload_is(&workload->identity.workload, "system") || workload->has_parts)
			follower->sweep_due = 0;
		else
			place_subtree(follower, workload);
		if (workload->waiting)
			return;
	}
}

void place_all(struct follower *follower)
{
	struct tids processes __free(tids) = {};

	groups_recount(follower);
	for (struct followed *workload = TAILQ_FIRST(&follower->all); workload;
	     workload = TAILQ_NEXT(workload, in_all)) {
		workload->waiting = false;
		if (workload->end_due == NEVER)
			workload_doubt(follower, workload);
	}
	follower->nr_waiting = 0;
	/* These two come first, whatever else there is room for. */
	groups_choose(follower, "/", "/");
	groups_choose(follower, KERNEL_CGROUP, "/");
	tids_add_threads(&processes, 0);
	for (size_t i = 0; i < processes.count; i++) {
		if (i % PROCESSES_BETWEEN_NEWS == 0 && !follower->flooded)
			place_arrivals(follower);
		place_process(follower, processes.all[i]);
	}
}
