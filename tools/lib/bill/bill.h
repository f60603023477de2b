/* SPDX-License-Identifier: GPL-2.0-only */
/* A bill: the use of some servers in a period, summed into lines. Every format shows one. */
#ifndef AET_BILL_H
#define AET_BILL_H

#include "fleet.h"
#include "line.h"

struct bill {
	struct request *request;
	struct fleet *fleet;
	struct layout layout;
	__s64 since, until;	/* the request's, moved to where rows begin */

	/* Workloads' first and then nobody's, each by size; or in the order of time. */
	struct line **lines;
	size_t nr_lines;
	bool tells_apart[MAX_FIELDS];	/* lines that would otherwise look alike */
	struct amounts total;
	unsigned int flags;

	/* Of the whole machines, whatever the filters. */
	struct meters meters;
	struct coverage coverage;
	__s64 unmetered;	/* seconds in which the meter that was asked for is not known */
	__s64 unsized;		/* seconds in which idle energy could not go by size */
	__s64 grain;		/* the seconds of the longest row */
	bool has_foreign_days;	/* rows of format 1 that lie across the reader's midnight */

	__s64 *bars;		/* their starts, if the request asks for them */
	size_t nr_bars;
	__s64 bar_seconds;
};

#endif
