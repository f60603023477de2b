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
	COUNTER_IDLE_TIME,	/* clock ticks of @package's CPUs */
	COUNTER_TIME,
	COUNTER_DEBT,		/* what @package's cores have counted ahead of its zone */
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
	struct counter *counters;
	size_t nr_counters;
};

void mark_add(struct mark *mark, struct counter counter);
/* This must follow mark_add() before mark_find() may. */
void mark_sort(struct mark *mark);
struct counter *mark_find(const struct mark *mark, enum counter_kind kind, int package, __u64 id);
void free_mark(struct mark *mark);

#endif
