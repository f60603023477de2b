// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/error.h"
#include "follower.h"

/* Each try waits twice as long, so the last is after about three minutes. */
#define FIRST_LOOK_UP_NS	(50 * NSEC_PER_MSEC)
#define MAX_LOOK_UPS		12
/* Reading tenants' files takes at most this part of our time. */
#define TENANTS_PART		50
/* A service that restarts within this time keeps its group. */
#define SERVICE_LINGER_NS	(10 * NSEC_PER_SEC)
#define LINGER_NS		(20 * NSEC_PER_MSEC)
/* Twice the time for which the snapshot lists a removed group. */
#define KEEP_RECORD_SECONDS	600

static int compare_cgroups(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

struct followed *workload_find(const struct follower *follower, const char *cgroup)
{
	struct identity identity __free(identity) = runtime_recognise(&follower->host, cgroup);
	struct followed **found = tfind(&identity, &follower->by_cgroup, compare_cgroups);

	return found ? *found : NULL;
}

static void add_chore(struct follower *follower, struct followed *workload)
{
	if (!workload->has_chores)
		TAILQ_INSERT_TAIL(&follower->chores, workload, in_chores);
	workload->has_chores = true;
}

struct followed *workload_add(struct follower *follower, const char *cgroup)
{
	struct identity identity __free(identity) = runtime_recognise(&follower->host, cgroup);
	struct followed **found = tfind(&identity, &follower->by_cgroup, compare_cgroups);
	struct followed *workload = found ? *found : xcalloc(1, sizeof(*workload));

	if (found) {
		workload->has_parts |= !!strcmp(workload->identity.part, identity.part);
		if (!identity.is_helper)
			identity_set(&workload->identity.part, "%s", identity.part);
		return workload;
	}
	workload->identity = identity_copy(&identity);
	workload->look_up_due = NEVER;
	workload->end_due = NEVER;
	/* A name is never used again before the next boot, which clears the records. */
	snprintf(workload->group_name, sizeof(workload->group_name), AET_WORKLOAD_PREFIX "%llu",
		 clock_ns(CLOCK_BOOTTIME));
	allocated(tsearch(workload, &follower->by_cgroup, compare_cgroups));
	TAILQ_INSERT_TAIL(&follower->all, workload, in_all);
	workload->unnamed = identity.has_look_up;
	/* It may have ended before we heard of it. */
	workload_doubt(follower, workload);
	return workload;
}

void workload_publish(const struct followed *workload)
{
	if (workload->nr_groups &&
	    workload_write(workload->groups[0], &workload->identity.workload))
		print_failure();
}

/* As a chore, since a look-up can be slow and tasks are to be moved first. */
void workload_look_again(struct follower *follower, struct followed *workload)
{
	if (!workload->unnamed || !workload->nr_groups)
		return;
	workload->look_up_due = now();
	add_chore(follower, workload);
}

void workload_doubt(struct follower *follower, struct followed *workload)
{
	bool lingers = workload_is(&workload->identity.workload, "service") &&
		       workload->nr_groups && follower->room > 0;

	if (workload_is(&workload->identity.workload, "system"))
		return;
	workload->end_due = now() + (lingers ? SERVICE_LINGER_NS : LINGER_NS);
	add_chore(follower, workload);
}

static void drop_chores(struct follower *follower, struct followed *workload)
{
	if (workload->has_chores)
		TAILQ_REMOVE(&follower->chores, workload, in_chores);
	workload->has_chores = false;
}

static void forget(struct follower *follower, struct followed *workload)
{
	drop_chores(follower, workload);
	TAILQ_REMOVE(&follower->all, workload, in_all);
	tdelete(workload, &follower->by_cgroup, compare_cgroups);
	follower->nr_waiting -= workload->waiting;
	while (workload->nr_groups)
		free(workload->groups[--workload->nr_groups]);
	free(workload->groups);
	free_identity(&workload->identity);
	free(workload);
}

static bool has_tasks(const struct follower *follower, const struct followed *workload)
{
	char *events __free(malloc) =
		read_file("%s%s/cgroup.events", follower->root, workload->identity.part);
	pid_t *tids __free(malloc) = NULL;

	return (events && strstr(events, "populated 1")) ||
	       (workload->has_parts && workload->nr_groups &&
		aet_group_tasks(follower->aet, workload->groups[0], &tids) > 0);
}

static void look_up(struct follower *follower, struct followed *workload)
{
	__u64 start = now();

	if (workload->identity.maker && start < follower->tenants_due) {
		workload->look_up_due = follower->tenants_due;
		return;
	}
	workload->unnamed = !(runtime_look_up(&follower->host, &workload->identity) &
			      LOOK_UP_COMPLETE);
	if (workload->identity.maker)
		follower->tenants_due = start + TENANTS_PART * (now() - start);
	if (!workload->unnamed || !workload->look_ups)
		workload_publish(workload);
	workload->look_up_due = !workload->unnamed || ++workload->look_ups >= MAX_LOOK_UPS ? NEVER :
				now() + (FIRST_LOOK_UP_NS << (workload->look_ups - 1));
}

__u64 workloads_do_chores(struct follower *follower)
{
	struct followed *workload, *next;
	__u64 time = now(), due = NEVER;

	for (workload = TAILQ_FIRST(&follower->chores); workload; workload = next) {
		next = TAILQ_NEXT(workload, in_chores);
		if (workload->look_up_due <= time)
			look_up(follower, workload);
		if (workload->end_due <= time && !has_tasks(follower, workload)) {
			/* The record's age counts from here. */
			workload_publish(workload);
			groups_remove(follower, workload);
			forget(follower, workload);
			continue;
		}
		if (workload->end_due <= time)
			workload->end_due = NEVER;
		if (MIN(workload->look_up_due, workload->end_due) == NEVER)
			drop_chores(follower, workload);
		due = MIN(due, MIN(workload->look_up_due, workload->end_due));
	}
	return due;
}

/* Returns whether it is still of use. */
static bool adopt(struct follower *follower, const char *path)
{
	struct workload record __free(workload) = {};
	struct followed *workload;
	const char *cgroup;

	if (workload_read(path, &record))
		return false;
	cgroup = *workload_get(&record, ATTR_CGROUP) ? record.values[ATTR_CGROUP] : KERNEL_CGROUP;
	workload = workload_add(follower, cgroup);
	if (strcmp(workload_get(&workload->identity.workload, ATTR_CGROUP),
		   workload_get(&record, ATTR_CGROUP)) ||
	    (workload->nr_groups && strcmp(workload->group_name, basename(path))))
		return false;
	snprintf(workload->group_name, sizeof(workload->group_name), "%s", basename(path));
	identity_adopt(&workload->identity, &record);
	*(char **)append(&workload->groups, &workload->nr_groups, sizeof(path)) = xstrdup(path);
	workload_look_again(follower, workload);
	return true;
}

void workloads_adopt(struct follower *follower)
{
	char **paths;
	int count = must(aet_group_list(follower->aet, &paths));

	for (int i = 0; i < count; i++) {
		if (aet_path_is_followed(paths[i]) && !adopt(follower, paths[i]) &&
		    aet_group_remove(follower->aet, paths[i]))
			print_failure();
	}
	aet_group_list_free(paths);
}

void workloads_expire_records(const struct follower *follower, bool all)
{
	DIR *dir = opendir(AET_WORKLOAD_DIR);
	const struct followed *workload;
	struct dirent *entry;
	struct stat status;

	if (!dir)
		return;
	for (workload = TAILQ_FIRST(&follower->all); workload;
	     workload = TAILQ_NEXT(workload, in_all))
		utimensat(dirfd(dir), workload->group_name, NULL, 0);
	while ((entry = readdir(dir))) {
		if (!strncmp(entry->d_name, AET_WORKLOAD_PREFIX, strlen(AET_WORKLOAD_PREFIX)) &&
		    !fstatat(dirfd(dir), entry->d_name, &status, 0) &&
		    (all || time(NULL) - status.st_mtime > KEEP_RECORD_SECONDS))
			unlinkat(dirfd(dir), entry->d_name, 0);
	}
	closedir(dir);
}

void workloads_free(struct follower *follower)
{
	while (!TAILQ_EMPTY(&follower->all))
		forget(follower, TAILQ_FIRST(&follower->all));
}
