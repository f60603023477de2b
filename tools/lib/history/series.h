/* SPDX-License-Identifier: GPL-2.0-only */
/* Counters for Prometheus, which last through reboots and are limited in number. */
#ifndef AET_HISTORY_SERIES_H
#define AET_HISTORY_SERIES_H

#include "entry.h"
#include "history.h"

/* The counters of one workload, or of one tenant's small ones, as Prometheus is to see them. */
struct series {
	const char *labels;
	const char *kind, *name;
	struct energy energy;
	bool has_estimate;	/* even if that reads zero as yet */
};

struct totals {
	struct meters meters;
	__u64 realtime;		/* of the last sample, in nanoseconds */
};

/* In Prometheus's format, without the braces. To be freed. */
char *series_labels(const struct workload *workload);

struct totals history_totals(struct history *history);
void history_each_series(struct history *history,
			 void (*take)(void *context, const struct series *series), void *context);

/* The rest is for this folder. */

/* The last three are times on the clock in "totals". */
#define SERIES_SCHEMA \
	"CREATE TABLE series (labels TEXT PRIMARY KEY, kind TEXT, name TEXT, state INTEGER,\n" \
	"core INTEGER, package INTEGER, dram INTEGER, core_estimated INTEGER,\n" \
	"born INTEGER, first_estimate INTEGER, ends INTEGER) WITHOUT ROWID;"

void series_add(struct history *history, const struct entry *entry);
/* From format 1, whose tables are still there. */
void series_migrate(struct history *history);

#endif
