/* SPDX-License-Identifier: GPL-2.0-only */
/* A bill: the history's rows of a period, summed into lines. */
#ifndef AET_BILL_H
#define AET_BILL_H

#include "lib/history/coverage.h"
#include "lib/history/roster.h"
#include "lib/history/scan.h"

/* What lines are made by: an attribute, or one of these. */
enum { BY_WORKLOAD = ATTR_NAME, BY_JOB = NR_ATTRIBUTES, BY_DAY, BY_HOUR, NR_GROUPINGS };

/* What is filtered by: an attribute, or the name of a job. */
enum { FILTER_JOB = NR_ATTRIBUTES, NR_FILTERS };

enum unit { UNIT_SUITABLE, UNIT_JOULES, UNIT_KWH };

struct request {
	__s64 since, until;
	int by;
	/* Shell patterns. A workload must match one of each kind that has any. */
	struct {
		const char **all;
		size_t count;
	} filters[NR_FILTERS];
	size_t top;		/* 0 for all */
	bool spread_idle;
	enum unit unit;
	double price, carbon, pue;	/* for a kWh: money, and grams; NAN if not given */
};

/* In microjoules. */
struct amounts {
	struct energy energy;
	__u64 idle;		/* its part of what was spread */
	unsigned int flags;
};

struct line {
	char *label;
	const struct workload *workload;	/* by workload or job; or NULL */
	struct amounts amounts;
	size_t rank;				/* of itself, or of the line that took it in */
};

struct bill {
	struct request request;	/* with the period that the rows really cover */
	struct history *history;
	struct line **lines;	/* the largest first, or in the order of time */
	size_t nr_lines;
	struct amounts total;
	struct meters meters;	/* of the whole machine, whatever the filters */
	struct gap *gaps;
	size_t nr_gaps;
	int grain;		/* see history_grain() */

	struct lh_table *payers, *by_label;
	struct line **all_lines;
	size_t nr_all_lines;
};

const char *grouping_name(int by);

/* Check the history's error afterwards. */
void bill_make(struct bill *bill, struct history *history, const struct request *request);
/* Go through the rows that pass the filters once more, each with its line. */
void bill_scan(struct bill *bill,
	       void (*take)(void *context, __s64 start, struct line *line, struct amounts amounts),
	       void *context);
void free_bill(struct bill *bill);

static inline void amounts_add(struct amounts *sum, struct amounts more)
{
	energy_add(&sum->energy, more.energy);
	sum->idle += more.idle;
	sum->flags |= more.flags;
}

static inline __u64 amounts_total(struct amounts amounts)
{
	return energy_total(amounts.energy) + amounts.idle;
}

#endif
