/* SPDX-License-Identifier: MIT */
/*
 * A stopwatch is a meter with the groups that its threads run in. One that is freed keeps its
 * groups for the next. The process's stopwatch holds the threads that are on no other, and
 * its meter counts the others' groups too.
 */
#ifndef LIBAET_STOPWATCH_H
#define LIBAET_STOPWATCH_H

#include <pthread.h>

#include "family.h"

/* What a thread or the process has used. */
struct usage {
	__u64 cpu_ns, sleeps;
};

/* A thread that has used a stopwatch. */
struct runner {
	struct runner *next;
	pid_t tid;
	clockid_t cpu_clock;
	struct aet_stopwatch *on;	/* or NULL */
	struct usage since;		/* what that has not been told of starts here */
};

struct aet_stopwatch {
	struct aet_stopwatch *next;
	struct stopwatches *stopwatches;
	enum aet_scope scope;
	bool in_use;
	struct aet_meter *meter;
	struct aet_custody *borrowed;

	/* Since it was last read: */
	__u64 start_ns;		/* when it was first switched to, or 0 */
	struct usage used;	/* by its runners; for the process, all before @start_ns */
	bool lost_thread;
	struct family family;	/* as it was then */
	struct tids excused;	/* threads that have said whom they work for */
};

struct stopwatches {
	/* Covers all but the meter of a thread's stopwatch while that is being read. */
	pthread_mutex_t lock;
	const struct aet *aet;
	struct aet_stopwatch *all;
	struct aet_stopwatch *process;	/* while it is in use */
	struct runner *runners;
	struct aet_event events[AET_MAX_EVENTS];	/* those of every result */
	size_t nr_events;
};

/* These need the lock, and do what aet.h says of their namesakes. @caller is the calling thread. */
int stopwatch_new(struct stopwatches *stopwatches, enum aet_scope scope,
		  struct aet_stopwatch **stopwatch);
void stopwatch_free(struct aet_stopwatch *stopwatch);
int stopwatch_switch(struct stopwatches *stopwatches, struct runner *caller,
		     struct aet_stopwatch *to);
int stopwatch_take(struct aet_stopwatch *stopwatch, pid_t tid);
/* It fills in only the times, the flags and the values. */
int stopwatch_read(struct aet_stopwatch *stopwatch, struct runner *caller, bool last,
		   struct aet_result *result);
/* Flag the stopwatch that the caller has inherited from the thread that started it, if any. */
void stopwatch_desert(struct stopwatches *stopwatches);

/* Give every thread back and remove the groups. */
void stopwatches_close(struct stopwatches *stopwatches);

#endif
