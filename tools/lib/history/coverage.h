/* SPDX-License-Identifier: GPL-2.0-only */
/* What part of a period is recorded. All the rest is a gap, whether or not its cause is known. */
#ifndef AET_HISTORY_COVERAGE_H
#define AET_HISTORY_COVERAGE_H

#include "gap.h"
#include "history.h"

struct coverage {
	__s64 since, until;	/* of the first and last record in the period; equal if none */
	__s64 elapsed;		/* the period's seconds that are past, or are recorded */
	__s64 recorded;		/* those of them for which there are samples */
	__s64 whole;		/* those of @elapsed that are in no gap that lost energy */
	struct gap *gaps;	/* cut to the period, and in order; they can overlap */
	size_t nr_gaps;
};

/* What is after @now is no gap, nor is the time since a sample that is still fresh. */
struct coverage history_coverage(struct history *history, __s64 since, __s64 until, __s64 now);
void free_coverage(struct coverage *coverage);
/* 0 if it has none. */
__s64 history_first_record(struct history *history);

/* The rest is for this folder. */

void coverage_add_recorded(struct history *history, __s64 start, __s64 end);
void coverage_add_gap(struct history *history, struct gap gap);

#endif
