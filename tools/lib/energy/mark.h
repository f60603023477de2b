/* SPDX-License-Identifier: GPL-2.0-only */
/* Where every counter stood at one moment. */
#ifndef AET_ENERGY_MARK_H
#define AET_ENERGY_MARK_H

#include "lib/base/base.h"

#define EVERY_PACKAGE	(-1)
#define MARK_WORD_SIZE	64

/* The history stores these numbers. */
enum counter_kind {
	COUNTER_CORE,		/* of account @id on @package */
	COUNTER_TRAFFIC,	/* group @id's own bytes */
	COUNTER_PACKAGE,	/* RAPL's microjoules, of die @id of @package */
	COUNTER_DRAM,		/* likewise */
	COUNTER_PLATFORM,
	COUNTER_WALL,		/* microwatts, which is no count */
	COUNTER_DEBT = 8,	/* what the idle row has had too much of @package's zone */
	COUNTER_BUSY_TIME,	/* clock ticks of CPU @id, which is in @package */
	COUNTER_ESTIMATED,	/* the part of COUNTER_CORE that was dealt out */
	COUNTER_WAITING,	/* @package's core energy that is in no account yet */
	COUNTER_KEPT,		/* of @package's zone, until its cores count again */
	COUNTER_GIVEN,		/* what the idle row has had of that zone meanwhile */
	COUNTER_GROUP_CORE,	/* group @id's count when its traffic was read */
};

struct counter {
	enum counter_kind kind;
	int package;
	__u64 id;
	struct aet_position at;
	__u64 range;	/* at which a zone wraps */
};

struct mark {
	char boot[MARK_WORD_SIZE], epoch[MARK_WORD_SIZE];	/* "" before the first */
	__u64 uptime, realtime;	/* in nanoseconds */
	bool following;		/* so the root group is the idle task's */
	bool has_meter;		/* at the wall, whether or not it gave a reading */
	struct counter *counters;
	size_t nr_counters;
};

static inline bool counter_is(const struct counter *counter, enum counter_kind kind, int package)
{
	return counter->kind == kind && (package == EVERY_PACKAGE || package == counter->package);
}

void mark_add(struct mark *mark, struct counter counter);
/* Add all the counters of @more. Both are sorted, and so is the result. */
void mark_merge(struct mark *mark, const struct mark *more);
/* This must follow mark_add() before mark_find() may. */
void mark_sort(struct mark *mark);
struct counter *mark_find(const struct mark *mark, enum counter_kind kind, int package, __u64 id);
/* The same, and quicker, for counters that are asked for in their order. @at starts as 0. */
const struct counter *mark_walk(const struct mark *mark, size_t *at, enum counter_kind kind,
				int package, __u64 id);
/* Of the counter of that kind which is the whole package's; 0 if there is none. */
__u64 mark_value(const struct mark *mark, enum counter_kind kind, int package);
size_t mark_count(const struct mark *mark, enum counter_kind kind, int package);
void free_mark(struct mark *mark);

#endif
