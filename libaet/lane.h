/* SPDX-License-Identifier: MIT */
/*
 * Lanes: where threads run while their sections are open.
 *
 * A lane is a custody with its meter. A thread has one from the start of its outermost
 * section to the end, and then leaves it, with its group, to the next. The process has
 * one for all other threads, whose meter also counts the threads' lanes.
 */
#ifndef LIBAET_LANE_H
#define LIBAET_LANE_H

#include <pthread.h>

#include "error.h"

/* When a caller stopped or took up its own work. */
struct moment {
	__u64 ns;
	__u64 cpu_ns[2], sleeps[2];	/* by scope */
};

/* An open section. */
struct frame {
	size_t name;		/* its index among the totals */
	struct aet_result sum;	/* so far */
};

/* While it is busy, a thread's lane is that thread's alone, but for the custody. */
struct lane {
	struct lane *next;
	struct lanes *lanes;
	enum aet_scope scope;
	bool busy;
	struct aet_meter *meter;
	struct aet_custody *custody;
	struct moment resumed;
	struct frame frames[AET_MAX_DEPTH];
	size_t depth;
};

struct lanes {
	/* Covers the list, each lane's @busy and custody, and all of the process's lane. */
	pthread_mutex_t lock;
	const struct aet *aet;
	struct lane *all;
	struct lane *process;	/* while it is busy */
};

/* These need the lock. */
/* A busy lane whose meter has begun, for the calling thread. No thread is in it yet. */
int lane_claim(struct lanes *lanes, enum aet_scope scope, struct lane **lane);
/* Move the caller in, or for the process's lane, every thread that has no lane of its own. */
int lane_enter(struct lane *lane);
/*
 * Move the caller out, so that our own work is not counted, or with @all, everyone.
 * Returns 1 if someone else had taken a thread from the lane.
 */
int lane_leave(struct lane *lane, bool all);
/* Move everyone out, and let it be claimed again. */
void lane_yield(struct lane *lane);

/* Give every thread back and remove the groups. */
void lanes_free(struct lanes *lanes);

#endif
