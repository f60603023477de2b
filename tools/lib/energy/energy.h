/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * All that the server draws, group by group. Core energy is measured. The rest of each
 * package, and the memory, are shared out: Documentation/report.md has the rules.
 *
 * Energy is in whole microjoules, so that parts add up exactly.
 */
#ifndef AET_ENERGY_H
#define AET_ENERGY_H

#include "lib/workload/accounts.h"

#define MICRO		1000000ULL
#define EVERY_PACKAGE	(-1)
#define MARK_WORD_SIZE	64
/* No RAPL counter wraps twice in this time, and a removed group stays listed far longer. */
#define LONGEST_STEP_NS	(30 * NSEC_PER_SEC)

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

/* Where every counter stood at one moment. */
struct mark {
	char boot[MARK_WORD_SIZE], epoch[MARK_WORD_SIZE];	/* "" before the first */
	__u64 uptime, realtime;	/* in nanoseconds */
	bool following;		/* so the root group is the idle task's */
	struct counter *counters;
	size_t nr_counters;
};

struct energy {
	__u64 core;		/* measured */
	__u64 package, dram;	/* shared out */
};

/* What one account used in a step. */
struct step_row {
	const struct account *account;
	struct energy energy;
	unsigned int flags;		/* those that its counts have at the end */
	struct aet_count *cores;	/* microjoules on each of the snapshot's packages */
};

/* What was used from one mark to the next. */
struct step {
	const struct accounts *accounts;	/* the later ones, which are the caller's */
	struct step_row *rows;		/* one for each */
	struct energy idle;		/* the share that is no group's */
	__u64 platform, wall;
	__u64 ns;
	bool continues;			/* it starts where the last ended, and not at a mount */
	bool has_zones;			/* some package has one now */
	bool has_packages;		/* every package's zone has counted this step */
	bool has_dram, has_platform, has_wall;
};

/* mark.c */
void mark_add(struct mark *mark, struct counter counter);
/* This must follow mark_add() before mark_find() may. */
void mark_sort(struct mark *mark);
struct counter *mark_find(const struct mark *mark, enum counter_kind kind, int package, __u64 id);
void free_mark(struct mark *mark);

/* zones.c: add RAPL's counters, and the wall's power. */
void zones_read(struct mark *mark);
/* Why there is no more than core energy, with the cure. */
const char *zones_explain_absence(void);

/* activity.c: add what the shares go by. */
void activity_read_time(struct mark *mark);
void activity_read_traffic(const struct aet *aet, const struct accounts *accounts,
			   const struct mark *before, struct mark *mark);

/* share.c */
/* @parts are in proportion to @weights and add up to @total. False if no weight is above 0. */
bool apportion(__u64 total, const __u64 *weights, __u64 *parts, size_t count);
/* Of the snapshot's package number @index. */
void share_package(struct step *step, const struct mark *before, const struct mark *after,
		   size_t index, __u64 rest);
void share_dram(struct step *step, const struct mark *before, const struct mark *after,
		__u64 energy);

/* step.c */
/* @after has all but the groups' core counts and the debts, and gains those. */
struct step step_between(const struct mark *before, struct mark *after,
			 const struct accounts *accounts);
/* Move @mark to the accounts, and with @shares, to where the rest of the machine is now. */
struct step step_take(const struct aet *aet, struct mark *mark, const struct accounts *accounts,
		      bool shares);
void free_step(struct step *step);

static inline void energy_add(struct energy *sum, struct energy more)
{
	sum->core += more.core;
	sum->package += more.package;
	sum->dram += more.dram;
}

static inline __u64 energy_total(struct energy energy)
{
	return energy.core + energy.package + energy.dram;
}

#endif
