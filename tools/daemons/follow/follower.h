/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * aet follow keeps each task in a monitor group that counts for its cgroup's workload. This is
 * all that it knows. A workload has a seat in each control group that it has tasks in, and that
 * control group's policy says which group the seat belongs in.
 *
 * What must outlast the daemon is in the tally, and the rest is in resctrl and /proc, so a new
 * one goes on where a killed one stopped. Times are CLOCK_MONOTONIC, in nanoseconds.
 */
#ifndef AET_FOLLOW_FOLLOWER_H
#define AET_FOLLOW_FOLLOWER_H

#include "cli/daemon.h"
#include "lib/base/task.h"
#include "lib/policy/policy.h"
#include "lib/runtime/runtime.h"
#include "lib/workload/tally.h"

/* More than any CPU has. */
#define MAX_RMIDS 4096

TAILQ_HEAD(cgroups, cgroup);
TAILQ_HEAD(groups, group);
TAILQ_HEAD(seats, seat);
TAILQ_HEAD(workloads, followed);

/* A cgroup that has tasks, in itself or below. */
struct cgroup {
	char *path;		/* first, as the key */
	__u64 id;
	struct followed *workload;
	bool is_part;		/* a part of its workload starts here */
	struct cgroup *parent;	/* the nearest above that is a part */
	struct cgroups children;

	/* A part's CPU time. They are kept up only while its workload is in a pool. */
	__u64 own_ns;		/* at the last reading, without other parts' */
	__u64 gone_ns;		/* of the parts below it that have ended */
	bool is_unsure;		/* one of those could not be read */

	struct tids placed;	/* its threads when they were last placed, sorted */
	unsigned int sweep;	/* the last that saw a thread in it */
	bool has_arrivals, has_latecomers;

	TAILQ_ENTRY(cgroup) in_all, in_parent, in_workload, in_arrivals, in_latecomers;
};

/* A workload's CPU time so far, and how often some of it could not be read. */
struct cpu_time {
	__u64 ns;
	unsigned int misses;
};

/* So much at once, and so much more each second. */
struct allowance {
	double spent;
	__u64 at;
};

struct followed {
	struct identity identity;	/* first, as its key is */
	struct tally_account account;	/* its id is 0 until it has had a task */
	struct cgroups cgroups;
	struct seats seats;
	unsigned int nr_pooled;		/* of those */
	unsigned int users;		/* groups, claims and look-ups that point to it */
	struct cpu_time time;
	bool is_inherited;		/* it is known only from the tally */
	bool is_held;			/* by aet stat */
	struct allowance news, offspring;

	bool is_looking_up, repeats_look_up;
	unsigned int failed_look_ups, second_looks;
	__u64 look_up_due;
	struct workloads *look_ups;	/* the queue that it is in, or NULL */
	struct workload renamed;	/* what it is to be called from the next review */

	struct workloads *stage;	/* of its end, or NULL while it has tasks */
	__u64 stage_since;
	bool is_changed;
	__u64 changed;			/* when it was last published */

	TAILQ_ENTRY(followed) in_all, in_stage, in_changed, in_look_ups;
};

struct seat {
	struct member member;	/* where it belongs */
	struct group *group;	/* where it is, or NULL for the control group itself */
	struct followed *workload;
	struct control *control;
	struct cpu_time dealt;	/* in a pool: its workload's time when that was last dealt */

	TAILQ_ENTRY(seat) in_workload, in_group;
};

/* What a workload has used in a pool since that was last dealt. */
struct claim {
	struct followed *workload;
	struct cpu_time time;
	bool was_running;	/* as it left, so it has used a little more */
};

struct group {
	struct place place;
	struct tally_group entry;
	char *path;
	int rmid;			/* -1 if it is not known */
	struct control *control;	/* NULL once it is gone */
	struct followed *holder;	/* who is credited; without one its seats are a pool */
	struct seats seats;
	struct claim *claims;		/* of those that have left the pool */
	size_t nr_claims;
	__u64 gauge, gauged;		/* of a pool, and when that was read; or 0 */

	/* At the last review */
	struct aet_count counts[TALLY_PACKAGES];
	bool lends;
	__u64 read;			/* when a snapshot last had it */
	__u64 counted;			/* when its count was last seen to have risen */

	__u64 taken;			/* CLOCK_BOOTTIME: by its holder */
	__u64 left, dealt;		/* when a seat last left, and the pool was last dealt */
	bool has_stayers;		/* seats that were to move, and had tasks on loan */
	bool is_changed, is_misnamed;	/* in the tally; in its record */

	TAILQ_ENTRY(group) in_all, in_changed;
};

struct control {
	char *path;
	struct policy policy;

	TAILQ_ENTRY(control) in_all;
};

struct sweep {
	unsigned int number;
	bool is_running, has_list;
	pid_t after;		/* with the module's list: the last thread so far */
	struct tids processes;	/* without it: those that are left */
	__u64 cost;		/* so far, in CPU time */
	__u64 due, rested;	/* it starts when both have come */
};

struct follower {
	struct aet *aet;
	struct host host;
	struct daemon daemon;
	int trace_fd;		/* -1 without the tracepoints */
	int holds_fd;
	long reserve;		/* RMIDs that are left to others; -1 for the default */
	bool is_mounted;	/* at the last review */
	bool has_totals;
	bool is_ready;		/* the first sweep is over */

	/* cgroups.c */
	void *cgroups_by_path, *cgroups_by_id;
	struct cgroups cgroups, arrivals, latecomers;

	/* roster.c */
	void *workloads_by_key;
	struct workloads workloads;		/* all that have accounts */
	struct workloads emptied, lingering, ended;	/* the stages, each oldest first */
	struct workloads changed_workloads;
	size_t nr_ended;
	struct followed *removed, *unfollowed;
	__u64 last_id;

	/* groups.c */
	TAILQ_HEAD(, control) controls;
	struct groups groups, changed_groups;
	long usable;		/* RMIDs */
	long room;		/* how many more groups we may make */
	int refusal;		/* the error of the last mkdir */
	__u64 mkdir_due;	/* after that */
	bool is_foreign[MAX_RMIDS];	/* of a monitor group that is not ours */

	/* pools.c: what all our groups have counted, and the CPU time then, for their ratio */
	__u64 counted, first_cpu_ns;

	/* names.c */
	struct lookups *lookups;
	struct workloads retries, repeats;
	__u64 retries_due, repeats_due;
	bool has_renames;

	/* place.c */
	struct tids arrivers;	/* the threads that the news was about */
	pid_t last_arriver;
	__u64 last_cgroup;	/* the id of its cgroup */
	__u64 latecomers_due;
	bool is_brisk;		/* one workload has had much news of late */
	bool is_flooded;	/* news was dropped since the last rest */

	/* review.c */
	__u64 reviewed, review_due;
	__u64 gauged, gauges_due;
	double joules;		/* of one count */
	__u64 read_cost;	/* of its snapshot, in CPU time */
	__u64 data_losses;
	bool has_holds, must_deal;

	struct sweep sweep;
	__u64 expiry_due;
	struct tally_writer tally;
	struct stat counters;	/* of a counter's file, whose readers may read the tally */
	int tally_error;
};

static inline struct group *group_at(const struct place *place)
{
	return place ? container_of(place, struct group, place) : NULL;
}

static inline struct seat *seat_of(const struct member *member)
{
	return container_of(member, struct seat, member);
}

static inline bool allowance_take(struct allowance *allowance, double at_once, double each_second)
{
	__u64 time = now();
	double spent = fmax(0, allowance->spent - each_second * (time - allowance->at) / 1e9);

	*allowance = (struct allowance){ spent + (spent < at_once), time };
	return spent < at_once;
}

#endif
