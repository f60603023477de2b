/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading the rows of a period. */
#ifndef AET_HISTORY_SCAN_H
#define AET_HISTORY_SCAN_H

#include "history.h"
#include "row.h"

struct history_scan {
	struct history *history;
	__s64 since, until;		/* of what has not been fetched yet */
	struct fetched *fetched;
	size_t nr_fetched, next;
	struct history_row row;
};

/* Of the rows that start in the period. */
struct history_scan history_scan(struct history *history, __s64 since, __s64 until);
/* In the order of time, and NULL after the last. A row lasts until the next call. */
const struct history_row *history_next_row(struct history_scan *scan);
void free_history_scan(struct history_scan *scan);

/* The last moment, not after @time, that is inside no row. */
__s64 history_round_down(struct history *history, __s64 time);
/* The first moment, not before @time, that is inside no row. */
__s64 history_round_up(struct history *history, __s64 time);
/* The seconds of the longest row that reaches into the period; a minute if there is none. */
int history_grain(struct history *history, __s64 since, __s64 until);
/* From the start of the first row to the end of the last. False if there is none. */
bool history_extent(struct history *history, __s64 *since, __s64 *until);

/* The rest is for this folder. */

/* The times of the row that has @time. False if there is none. */
bool scan_find_row(struct history *history, __s64 time, __s64 *start, __s64 *end);

#endif
