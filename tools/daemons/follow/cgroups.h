/* SPDX-License-Identifier: GPL-2.0-only */
/* The cgroups that have tasks: whose they are, and how much CPU time they have used. */
#ifndef AET_FOLLOW_CGROUPS_H
#define AET_FOLLOW_CGROUPS_H

#include "follower.h"

/* These return NULL if we know of none. */
struct cgroup *cgroup_find(const struct follower *follower, const char *path);
struct cgroup *cgroup_find_id(const struct follower *follower, __u64 id);
/* For a path as in /proc, or KERNEL_CGROUP. It is added if need be. NULL if it is gone. */
struct cgroup *cgroup_get(struct follower *follower, const char *path);
/* Drop it and those below, if it has no tasks. A workload that has no cgroup left is emptied. */
void cgroup_check(struct follower *follower, struct cgroup *cgroup);

static inline bool cgroup_is_top(const struct cgroup *cgroup)
{
	return !cgroup->parent;
}

/* Bring @workload->time up to date. It means something only while the workload is in a pool. */
void cgroups_read_time(const struct follower *follower, struct followed *workload);
/* With all below it. */
bool cgroup_cpu_time(const struct follower *follower, const char *path, __u64 *ns);

#endif
