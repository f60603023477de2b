// SPDX-License-Identifier: MIT
#include <unistd.h>

#include "custody.h"
#include "group.h"
#include "lane.h"
#include "meter.h"

#define MAX_PASSES 100

/* The lane that has the group at @path, or NULL. */
static struct lane *lane_at(const struct lanes *lanes, const char *path)
{
	struct lane *lane = lanes->all;

	while (lane && !custody_group_at(lane->custody, path))
		lane = lane->next;
	return lane;
}

/* Where a thread that is in @path belongs while no section of ours is open. */
static const char *home_of(const struct lanes *lanes, const char *path)
{
	const struct lane *lane = lane_at(lanes, path);

	return lane ? custody_group_at(lane->custody, path)->home : path;
}

static void free_lane(struct lane *lane)
{
	aet_custody_free(lane->custody);
	aet_meter_free(lane->meter);
	free(lane);
}

static int find_idle(struct lanes *lanes, enum aet_scope scope, struct lane **result)
{
	struct lane *lane = lanes->all;
	int err;

	while (lane && (lane->busy || lane->scope != scope))
		lane = lane->next;
	*result = lane;
	if (lane)
		return 0;
	lane = calloc(1, sizeof(*lane));
	if (!lane)
		return no_memory();
	err = aet_meter_new(lanes->aet, &lane->meter) ?:
	      aet_custody_new(lanes->aet, lane->meter, &lane->custody);
	if (err) {
		free_lane(lane);
		return err;
	}
	lane->lanes = lanes;
	lane->scope = scope;
	lane->next = lanes->all;
	lanes->all = lane;
	*result = lane;
	return 0;
}

static int enlist_groups(struct aet_meter *meter, const struct lane *lane)
{
	int err = 0;

	for (size_t i = 0; !err && i < lane->custody->nr_groups; i++)
		err = meter_enlist(meter, lane->custody->groups[i].path);
	return err;
}

int lane_claim(struct lanes *lanes, enum aet_scope scope, struct lane **result)
{
	struct lane *lane;
	int err = find_idle(lanes, scope, &lane);

	if (err)
		return err;
	/* Container runtimes remove empty groups, and a forked child may have come back to one. */
	meter_forget_groups(lane->meter);
	err = aet_custody_was_robbed(lane->custody) ? aet_custody_release(lane->custody) :
						      custody_empty(lane->custody);
	for (struct lane *other = lanes->all; !err && other; other = other->next) {
		if (other == lane || (scope == AET_PROCESS && other->busy))
			err = enlist_groups(lane->meter, other);
	}
	err = err ?: aet_meter_step(lane->meter);
	if (err)
		return err;
	lane->busy = true;
	if (scope == AET_PROCESS)
		lanes->process = lane;
	*result = lane;
	return 0;
}

/* Move a thread that is in @path to @lane. */
static int move_in(struct lane *lane, const char *path, pid_t tid)
{
	struct lane *process = lane->lanes->process;
	const struct aet *aet = lane->lanes->aet;
	char home[AET_PATH_SIZE];
	const char *group;
	int index, err = 0;

	/* A copy, as making a group can move the others. */
	snprintf(home, sizeof(home), "%s", home_of(lane->lanes, path));
	index = custody_group_for(lane->custody, home);
	if (index < 0)
		return index;
	group = lane->custody->groups[index].path;
	if (process && process != lane)
		err = aet_meter_add_group(process->meter, group);
	temporary_note_departure(aet, home, group);
	return err ?: group_add_task(aet, group, tid);
}

/* Returns how many threads have no lane. With @take, they are moved to the process's. */
static int count_outsiders(struct lane *process, bool take)
{
	DIR *dir __free(dir) = opendir("/proc/self/task");
	char path[AET_PATH_SIZE];
	struct dirent *entry;
	int count = 0;

	if (!dir)
		return fail(errno, "cannot list the threads in /proc: %m; mount /proc");
	while ((entry = readdir(dir))) {
		pid_t tid = atoi(entry->d_name);
		int err;

		if (!tid || tid == gettid())
			continue;
		err = aet_group_of_task(tid, path);
		if (!err && lane_at(process->lanes, path))
			continue;
		if (!err && take)
			err = move_in(process, path, tid);
		if (err && err != -ESRCH)
			return err;
		count += !err;
	}
	return count;
}

int lane_enter(struct lane *lane)
{
	char path[AET_PATH_SIZE];
	const struct lane *present;
	int err = lane->scope == AET_PROCESS;

	/* A thread that is not yet moved can start another. */
	for (int pass = 0; err > 0 && pass < MAX_PASSES; pass++)
		err = count_outsiders(lane, true);
	err = err < 0 ? err : aet_group_of_task(0, path);
	if (err)
		return err;
	present = lane_at(lane->lanes, path);
	return lane->scope == AET_PROCESS && present ? 0 : move_in(lane, path, 0);
}

/* The threads of this process go on to its lane, if that is busy; all else goes home. */
static int empty(struct lane *lane)
{
	struct lane *process = lane->lanes->process;
	int err = custody_empty(lane->custody);

	return err ?: process && process != lane ? lane_enter(process) : 0;
}

int lane_leave(struct lane *lane, bool all)
{
	struct lane *process = lane->lanes->process, *present;
	char path[AET_PATH_SIZE];
	int err = aet_group_of_task(0, path);
	bool robbed;

	if (err)
		return err;
	present = lane_at(lane->lanes, path);
	if (present == lane && process && process != lane)
		err = move_in(process, path, 0);
	else if (present == lane)
		err = aet_custody_give_back(lane->custody, 0);
	/* Only root may write to a control group's tasks. Others stay until the lane is yielded. */
	err = err == -EACCES ? 0 : err;
	robbed = aet_custody_was_robbed(lane->custody) ||
		 (lane == process ? !present || count_outsiders(lane, false) : present != lane);
	if (!err && all)
		err = empty(lane);
	return err && err != -EACCES ? err : robbed;
}

void lane_yield(struct lane *lane)
{
	/* Removing a group sends its tasks to their control group, whoever they are. */
	if (empty(lane) && aet_custody_release(lane->custody) == 0)
		empty(lane);
	lane->busy = false;
	lane->depth = 0;
	if (lane == lane->lanes->process)
		lane->lanes->process = NULL;
}

void lanes_free(struct lanes *lanes)
{
	while (lanes->all) {
		struct lane *lane = lanes->all;

		lanes->all = lane->next;
		free_lane(lane);
	}
}
