/* SPDX-License-Identifier: GPL-2.0-only */
/* What an operator does with a history. */
#ifndef AET_HISTORY_UPKEEP_H
#define AET_HISTORY_UPKEEP_H

#include "history.h"

struct history_census {
	size_t nr_rows, nr_workloads;
};

/* Copy it, as of one moment, into the empty file at @path. The copy needs no file beside it. */
void history_copy(struct history *history, const char *path);
/* Read all of it. What is wrong becomes its error. */
struct history_census history_check(struct history *history);
/* In a transaction: delete the rows that are over by @time. Returns how many. */
size_t history_prune(struct history *history, __s64 time);

#endif
