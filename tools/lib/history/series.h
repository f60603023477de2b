/* SPDX-License-Identifier: GPL-2.0-only */
/* Counters for Prometheus, which last through reboots. */
#ifndef AET_HISTORY_SERIES_H
#define AET_HISTORY_SERIES_H

#include "entry.h"
#include "history.h"

#define SERIES_SCHEMA \
	"CREATE TABLE series (workload INTEGER, cgroup TEXT, pod TEXT, container TEXT,\n" \
	"core INTEGER, package INTEGER, dram INTEGER, shared INTEGER, born INTEGER,\n" \
	"used INTEGER, PRIMARY KEY (workload, cgroup)) WITHOUT ROWID;"

struct totals {
	struct meters meters;
	__u64 realtime;		/* of the last sample, in nanoseconds */
};

struct totals history_totals(struct history *history);
void history_each_series(struct history *history,
			 void (*take)(void *context, const struct workload *workload,
				      struct energy energy),
			 void *context);

/* The rest is for this folder. */

void series_add(struct history *history, const struct entry *entry);
/* From format 1, whose tables are still there. */
void series_migrate(struct history *history);

#endif
