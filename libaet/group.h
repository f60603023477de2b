/* SPDX-License-Identifier: MIT */
/* resctrl's groups and their tasks, for paths that have been checked. */
#ifndef LIBAET_GROUP_H
#define LIBAET_GROUP_H

#include "context.h"

#define MON_GROUPS "/mon_groups/"

/* path.c */
/* Fail unless a group could have this path. */
int path_check(const char *path);
/* Put in @file, which has room for PATH_MAX, where @name of the group is. Returns @file. */
char *group_file(const struct aet *aet, const char *path, const char *name, char *file);

/* group.c */
/* As aet_group_list(), but only the monitor groups of one control group. */
int group_list_monitors(const struct aet *aet, const char *control, char ***paths);

static inline void free_paths(char ***paths)
{
	aet_group_list_free(*paths);
}

/* task.c */
struct tids {
	pid_t *all;
	size_t count;
};

static inline void free_tids(struct tids *tids)
{
	free(tids->all);
}

/* Give the array to the caller, and return its length. */
int tids_hand_over(struct tids *tids, pid_t **result);
void tids_sort(struct tids *tids);
/* Add the threads of a group and its monitor groups. One that is gone has none. */
int group_read_tasks(const struct aet *aet, const char *path, struct tids *tids);
/* A monitor group takes only threads of its own control group. */
int group_add_task(const struct aet *aet, const char *path, pid_t tid);

#endif
