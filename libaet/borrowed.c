// SPDX-License-Identifier: MIT
#include <unistd.h>

#include "borrowed.h"
#include "meter.h"
#include "path.h"
#include "task.h"

int aet_custody_new(const struct aet *aet, struct aet_meter *meter, struct aet_custody **borrowed)
{
	*borrowed = calloc(1, sizeof(**borrowed));
	if (!*borrowed)
		return no_memory();
	(*borrowed)->aet = aet;
	(*borrowed)->meter = meter;
	temporary_sweep(aet);
	return 0;
}

void aet_custody_free(struct aet_custody *borrowed)
{
	if (!borrowed)
		return;
	aet_custody_release(borrowed);
	free(borrowed->groups);
	free(borrowed);
}

const struct temporary *borrowed_group_at(const struct aet_custody *borrowed, const char *path)
{
	for (size_t i = 0; i < borrowed->nr_groups; i++) {
		if (!strcmp(borrowed->groups[i].path, path))
			return &borrowed->groups[i];
	}
	return NULL;
}

static int make_group(struct aet_custody *borrowed, const char *home)
{
	struct temporary made, *group;
	char tasks[PATH_MAX];
	int err;

	/* "aet follow" takes its tasks back by itself. */
	if (aet_path_is_monitor(home) && !aet_path_is_followed(home) &&
	    access(group_file(borrowed->aet, home, "tasks", tasks), W_OK))
		return fail(errno, "a task could not be given back to %s: %m; use sudo", home);
	err = temporary_create(&made, borrowed->aet, home);
	if (err)
		return err;
	err = aet_meter_add_group(borrowed->meter, made.path);
	group = err ? NULL : try_append(&borrowed->groups, &borrowed->nr_groups, sizeof(*group));
	if (!group) {
		temporary_remove(&made, borrowed->aet);
		return err ?: no_memory();
	}
	*group = made;
	return borrowed->nr_groups - 1;
}

int borrowed_group_for(struct aet_custody *borrowed, const char *home)
{
	for (size_t i = 0; i < borrowed->nr_groups; i++) {
		if (!strcmp(borrowed->groups[i].home, home))
			return i;
	}
	return make_group(borrowed, home);
}

static bool is_counted(const struct aet_custody *borrowed, const char *path)
{
	for (size_t i = 0; i < borrowed->nr_groups; i++) {
		if (temporary_borrows_from(path, borrowed->groups[i].path))
			return is_aetfs(borrowed->aet);
	}
	return borrowed_group_at(borrowed, path);
}

/* The index of the group for thread @tid, which is in @home, if we may take it. */
static int admit(struct aet_custody *borrowed, pid_t tid, const char *home, unsigned int how)
{
	bool measured = aet_path_is_temporary(home);

	if (aet_path_is_monitor(home) && !aet_path_is_followed(home) &&
	    !(how & (measured ? AET_TAKE_MEASURED : AET_TAKE_MONITORED)))
		return fail(EBUSY, "task %d is in monitor group %s%s; %s", tid ?: gettid(), home,
			    measured ? ", which another 'aet stat' is measuring" : "",
			    "read that with --group, or borrow the task with --steal");
	return borrowed_group_for(borrowed, home);
}

int aet_custody_prepare(struct aet_custody *borrowed, pid_t tid, unsigned int how, char *path)
{
	char home[AET_PATH_SIZE];
	int index = aet_group_of_task(tid, home) ?: admit(borrowed, tid, home, how);

	if (index < 0)
		return index;
	if (path)
		memcpy(path, borrowed->groups[index].path, AET_PATH_SIZE);
	return 0;
}

int aet_custody_take(struct aet_custody *borrowed, pid_t tid, unsigned int how)
{
	char home[AET_PATH_SIZE];
	int result = aet_group_of_task(tid, home);

	if (!result && is_counted(borrowed, home))
		return 0;
	result = result ?: admit(borrowed, tid, home, how);
	if (result >= 0) {
		temporary_note_departure(borrowed->aet, home, borrowed->groups[result].path);
		result = group_take_task(borrowed->aet, borrowed->groups[result].path, tid);
	}
	return result == -ESRCH ? 0 : result ?: 1;
}

int aet_custody_give_back(struct aet_custody *borrowed, pid_t tid)
{
	const struct temporary *group;
	char path[AET_PATH_SIZE];
	int err = aet_group_of_task(tid, path);

	if (err)
		return err == -ESRCH ? 0 : err;
	group = borrowed_group_at(borrowed, path);
	return group ? temporary_give_back(group, borrowed->aet, tid) : 0;
}

int aet_custody_tasks(const struct aet_custody *borrowed, pid_t **result)
{
	struct tids tids __free(tids) = {};
	int err = 0;

	*result = NULL;
	for (size_t i = 0; !err && i < borrowed->nr_groups; i++)
		err = group_read_tasks(borrowed->aet, borrowed->groups[i].path, &tids);
	tids_sort(&tids);
	return err ?: tids_hand_over(&tids, result);
}

int aet_custody_counts(const struct aet_custody *borrowed, pid_t tid)
{
	char path[AET_PATH_SIZE];

	return aet_group_of_task(tid, path) ?: is_counted(borrowed, path);
}

bool aet_custody_was_robbed(const struct aet_custody *borrowed)
{
	bool robbed = borrowed->nr_groups && borrowed->meter->lost_group;

	for (size_t i = 0; i < borrowed->nr_groups; i++)
		robbed |= temporary_was_robbed(&borrowed->groups[i]);
	return robbed;
}

int borrowed_empty(struct aet_custody *borrowed)
{
	int err = 0;

	for (size_t i = 0; i < borrowed->nr_groups; i++)
		err = temporary_empty(&borrowed->groups[i], borrowed->aet) ?: err;
	return err;
}

int aet_custody_release(struct aet_custody *borrowed)
{
	int err = 0;

	for (size_t i = borrowed->nr_groups; i--;)
		err = temporary_remove(&borrowed->groups[i], borrowed->aet) ?: err;
	borrowed->nr_groups = 0;
	meter_forget_groups(borrowed->meter);
	return err;
}
