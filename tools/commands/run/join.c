// SPDX-License-Identifier: GPL-2.0-only
/* Moving threads to a lasting group. A plain name keeps each in its control group. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/error.h"
#include "join.h"
#include "lib/workload/locks.h"

/* Each round of moves finds what was forked during the one before. */
#define MAX_ROUNDS 100

/*
 * Fill in @to with the group that @name means for a thread in @from, and return whether
 * the thread has to move.
 */
static bool choose(const struct aet *aet, const char *from, const char *name, bool steal, char *to)
{
	char control[AET_PATH_SIZE];

	aet_path_control(from, control);
	if (*name != '/')
		must(aet_path_monitor(control, name, to));
	else if (aet_group_find(aet, name, to))
		die("there is no group %s; see 'aet list', or give a plain name to make one", name);
	if (!strcmp(from, to))
		return false;
	if (aet_path_is_monitor(from) && !aet_path_is_followed(from) && !steal)
		die("the process is counted in %s, which would miss its work; %s", from,
		    "use --steal to leave that group");
	return true;
}

static void note_namesake(const struct aet *aet, const char *name, const char *to)
{
	char *control __free(malloc) = xasprintf("/%s", name);
	char found[AET_PATH_SIZE];

	if (!aet_group_find(aet, control, found))
		warning("'%s' means the monitor group %s; for the control group, write %s", name,
			to, found);
}

static void make_group(const struct aet *aet, const char *name, const char *to)
{
	static bool noted;
	int err = aet_group_create(aet, to);

	if (err != -EEXIST)
		must(err);
	if (!noted)
		note_namesake(aet, name, to);
	noted = true;
}

/* As must(), but a thread that is gone is no failure. */
static bool is_alive(int err)
{
	return err != -ESRCH && !must(err);
}

bool join_thread(const struct aet *aet, pid_t tid, const char *name, bool steal)
{
	char from[AET_PATH_SIZE], to[AET_PATH_SIZE];

	if (!is_alive(aet_group_of_task(tid, from)) || !choose(aet, from, name, steal, to))
		return false;
	if (*name != '/')
		make_group(aet, name, to);
	return is_alive(aet_group_join(aet, to, tid));
}

/* A refusal comes before anything has moved. */
static void check_processes(const struct aet *aet, const struct tids *pids, const char *name,
			    bool steal)
{
	char from[AET_PATH_SIZE], to[AET_PATH_SIZE];

	struct tids threads __free(tids) = {};

	if (access("/proc/thread-self/children", R_OK))
		die("this kernel lists no children (CONFIG_PROC_CHILDREN); give a command instead");
	for (size_t i = 0; i < pids->count; i++) {
		pid_t pid = pids->all[i], leader = task_process(pid);

		must(aet_group_of_task(pid, from));
		if (leader != pid)
			die("%d is a thread of process %d; give that instead", pid, leader);
	}
	tids_add_trees(&threads, pids);
	for (size_t i = 0; i < threads.count; i++) {
		if (is_alive(aet_group_of_task(threads.all[i], from)))
			choose(aet, from, name, steal, to);
	}
}

void join_processes(const struct aet *aet, const struct tids *pids, const char *name, bool steal)
{
	check_processes(aet, pids, name, steal);
	for (int round = 0; round < MAX_ROUNDS; round++) {
		struct tids threads __free(tids) = {};
		bool moved = false;

		tids_add_trees(&threads, pids);
		for (size_t i = 0; i < threads.count; i++)
			moved |= join_thread(aet, threads.all[i], name, steal);
		if (!moved)
			return;
	}
	die("threads keep turning up outside the group; see what else is moving them");
}
