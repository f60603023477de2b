/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * aet follow keeps each task in the monitor group of its cgroup's workload.
 *
 * All that it knows is in resctrl, /proc and the workloads' records, so a new daemon
 * goes on where a killed one stopped. Times are CLOCK_MONOTONIC, in nanoseconds.
 */
#ifndef AET_FOLLOW_FOLLOWER_H
#define AET_FOLLOW_FOLLOWER_H

#include <sys/queue.h>

#include "cli/daemon.h"
#include "lib/base/task.h"
#include "lib/runtime/runtime.h"

struct followed {
	struct identity identity;	/* first, as it starts with the key */
	char group_name[AET_WORD_SIZE];
	char **groups;		/* their paths: one in each control group that it has tasks in */
	size_t nr_groups;
	bool has_parts;		/* other than its identity's */
	bool waiting;		/* it lacks a group, so some of its tasks are in an ancestor's */

	bool has_chores;	/* at the next two times */
	__u64 look_up_due, end_due;
	bool unnamed;		/* its identity lacks what is to be looked up */
	unsigned int look_ups;

	__u64 second;		/* in which it last had news */
	unsigned int news;	/* in that second */

	TAILQ_ENTRY(followed) in_all;
	TAILQ_ENTRY(followed) in_chores;
};

TAILQ_HEAD(workloads, followed);

/* Cgroups, each once. */
struct cgroups {
	void *tree;
	size_t count;
};

struct follower {
	struct aet *aet;
	char *root;		/* where cgroup2 is mounted */
	struct host host;
	struct daemon daemon;	/* its news is the tracepoints', if there are any */
	bool mounted;		/* at the last sweep */
	long reserve;		/* RMIDs that are left to others; -1 for the default */

	void *by_cgroup;	/* a tree of the workloads */
	struct workloads all, chores;
	long room;		/* how many more groups we may make */
	size_t nr_waiting;
	int last_refusal;	/* of a mkdir, so that it is logged once */

	struct cgroups arrivals, latecomers;
	__u64 latecomers_due, promotion_due, sweep_due;
	__u64 tenants_due;	/* before which no tenant's files are read again */
	bool flooded;		/* news was dropped since the last pause */
};

/* workloads.c: the table, and each workload's life */
struct followed *workload_find(const struct follower *follower, const char *cgroup);
/* The one that @cgroup is a part of, which is added if need be. */
struct followed *workload_add(struct follower *follower, const char *cgroup);
/* Write its record, if it has a group. */
void workload_publish(const struct followed *workload);
/* If its name is still missing, look now: a task that has just come may tell. */
void workload_look_again(struct follower *follower, struct followed *workload);
/* End it soon, unless it has tasks by then. */
void workload_doubt(struct follower *follower, struct followed *workload);
/* Look names up and end workloads, as far as that is due. Returns when there is more. */
__u64 workloads_do_chores(struct follower *follower);
/* Take up the groups of an earlier daemon. */
void workloads_adopt(struct follower *follower);
/* Remove the records that nobody can need any more, or @all of them. */
void workloads_expire_records(const struct follower *follower, bool all);
void workloads_free(struct follower *follower);

/* groups.c: sharing out the RMIDs */
/* Where a task of @cgroup and of that control group belongs, or NULL to leave it there. */
const char *groups_choose(struct follower *follower, const char *cgroup, const char *control);
void groups_remove(struct follower *follower, struct followed *workload);
/* Forget the groups that others have removed, and count the room anew. */
void groups_recount(struct follower *follower);
/* Whether resctrl still has our groups, going by one of them. */
bool groups_are_there(const struct follower *follower);
/* Remove every workload's group, which puts its tasks back. Returns how many failed. */
int groups_remove_all(const struct aet *aet);

/* place.c: moving tasks */
/* Take the kernel's news, and move the tasks that it is about. */
void place_arrivals(struct follower *follower);
/* Look again for the children that were being forked meanwhile. */
void place_latecomers(struct follower *follower);
/* Give groups to the workloads that wait for one. */
void place_waiting(struct follower *follower);
/* Look at every task of the machine. */
void place_all(struct follower *follower);
void cgroups_clear(struct cgroups *cgroups);

#endif
