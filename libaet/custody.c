// SPDX-License-Identifier: MIT
#include <unistd.h>

#include "custody.h"
#include "group.h"
#include "meter.h"

int aet_custody_new(const struct aet *aet, struct aet_meter *meter, struct aet_custody **custody)
{
	*custody = calloc(1, sizeof(**custody));
	if (!*custody)
		return no_memory();
	(*custody)->aet = aet;
	(*custody)->meter = meter;
	temporary_sweep(aet);
	return 0;
}

void aet_custody_free(struct aet_custody *custody)
{
	if (!custody)
		return;
	aet_custody_release(custody);
	free(custody->groups);
	free(custody);
}

const struct temporary *custody_group_at(const struct aet_custody *custody, const char *path)
{
	for (size_t i = 0; i < custody->nr_groups; i++) {
		if (!strcmp(custody->groups[i].path, path))
			return &custody->groups[i];
	}
	return NULL;
}

static int make_group(struct aet_custody *custody, const char *home)
{
	struct temporary made, *group;
	char tasks[PATH_MAX];
	int err;

	/* "aet follow" takes its tasks back by itself. */
	if (aet_path_is_monitor(home) && !aet_path_is_followed(home) &&
	    access(group_file(custody->aet, home, "tasks", tasks), W_OK))
		return fail(errno, "a task could not be given back to %s: %m; use sudo", home);
	err = temporary_create(&made, custody->aet, home);
	if (err)
		return err;
	err = aet_meter_add_group(custody->meter, made.path);
	group = err ? NULL : try_append(&custody->groups, &custody->nr_groups, sizeof(*group));
	if (!group) {
		temporary_remove(&made, custody->aet);
		return err ?: no_memory();
	}
	*group = made;
	return custody->nr_groups - 1;
}

int custody_group_for(struct aet_custody *custody, const char *home)
{
	for (size_t i = 0; i < custody->nr_groups; i++) {
		if (!strcmp(custody->groups[i].home, home))
			return i;
	}
	return make_group(custody, home);
}

static bool is_counted(const struct aet_custody *custody, const char *path)
{
	for (size_t i = 0; i < custody->nr_groups; i++) {
		if (temporary_borrows_from(path, custody->groups[i].path))
			return custody->aet->source == &source_aetfs;
	}
	return custody_group_at(custody, path);
}

/* The index of the group for thread @tid, which is in @home, if we may take it. */
static int admit(struct aet_custody *custody, pid_t tid, const char *home, unsigned int how)
{
	bool measured = aet_path_is_temporary(home);

	if (aet_path_is_monitor(home) && !aet_path_is_followed(home) &&
	    !(how & (measured ? AET_TAKE_MEASURED : AET_TAKE_MONITORED)))
		return fail(EBUSY, "task %d is in monitor group %s%s; %s", tid ?: gettid(), home,
			    measured ? ", which another 'aet stat' is measuring" : "",
			    "read that with --group, or borrow the task with --steal");
	return custody_group_for(custody, home);
}

int aet_custody_prepare(struct aet_custody *custody, pid_t tid, unsigned int how, char *path)
{
	char home[AET_PATH_SIZE];
	int index = aet_group_of_task(tid, home) ?: admit(custody, tid, home, how);

	if (index < 0)
		return index;
	if (path)
		memcpy(path, custody->groups[index].path, AET_PATH_SIZE);
	return 0;
}

int aet_custody_take(struct aet_custody *custody, pid_t tid, unsigned int how)
{
	char home[AET_PATH_SIZE];
	int result = aet_group_of_task(tid, home);

	if (!result && is_counted(custody, home))
		return 0;
	result = result ?: admit(custody, tid, home, how);
	if (result >= 0) {
		temporary_note_departure(custody->aet, home, custody->groups[result].path);
		result = group_add_task(custody->aet, custody->groups[result].path, tid);
	}
	return result == -ESRCH ? 0 : result ?: 1;
}

int aet_custody_give_back(struct aet_custody *custody, pid_t tid)
{
	const struct temporary *group;
	char path[AET_PATH_SIZE];
	int err = aet_group_of_task(tid, path);

	if (err)
		return err == -ESRCH ? 0 : err;
	group = custody_group_at(custody, path);
	return group ? temporary_give_back(group, custody->aet, tid) : 0;
}

int aet_custody_tasks(const struct aet_custody *custody, pid_t **result)
{
	struct tids tids __free(tids) = {};
	int err = 0;

	*result = NULL;
	for (size_t i = 0; !err && i < custody->nr_groups; i++)
		err = group_read_tasks(custody->aet, custody->groups[i].path, &tids);
	tids_sort(&tids);
	return err ?: tids_hand_over(&tids, result);
}

int aet_custody_counts(const struct aet_custody *custody, pid_t tid)
{
	char path[AET_PATH_SIZE];

	return aet_group_of_task(tid, path) ?: is_counted(custody, path);
}

bool aet_custody_was_robbed(const struct aet_custody *custody)
{
	bool robbed = custody->nr_groups && custody->meter->lost_group;

	for (size_t i = 0; i < custody->nr_groups; i++)
		robbed |= temporary_was_robbed(&custody->groups[i]);
	return robbed;
}

int custody_empty(struct aet_custody *custody)
{
	int err = 0;

	for (size_t i = 0; i < custody->nr_groups; i++)
		err = temporary_empty(&custody->groups[i], custody->aet) ?: err;
	return err;
}

int aet_custody_release(struct aet_custody *custody)
{
	int err = 0;

	while (custody->nr_groups)
		err = temporary_remove(&custody->groups[--custody->nr_groups], custody->aet) ?: err;
	meter_forget_groups(custody->meter);
	return err;
}
