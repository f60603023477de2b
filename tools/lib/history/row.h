/* SPDX-License-Identifier: GPL-2.0-only */
/* All that was used in one stretch of time. A history's rows never overlap. */
#ifndef AET_HISTORY_ROW_H
#define AET_HISTORY_ROW_H

#include "lib/energy/energy.h"

struct usage {
	__s64 workload;		/* for history_workload() */
	struct energy energy;	/* none, if it only existed */
	__u64 existed_ms;	/* of all its instances together; 0 in rows of format 1 */
	unsigned int flags;	/* of enum aet_flag */
};

struct history_row {
	/* A quarter hour in UTC, or a minute of a recent one. Format 1 left hours and days too. */
	__s64 start, end;
	unsigned int cpus;	/* the most that were online; 0 in rows of format 1 */
	struct meters meters;
	struct usage *usages;	/* in the order of their workloads' numbers */
	size_t nr_usages;
};

/* Add to its usages, in any order and for any workload. row_settle() must follow. */
void row_add(struct history_row *row, struct usage usage);
/* Put the usages in order, with one for each workload. */
void row_settle(struct history_row *row);
/* Add all of @more to @sum, whose times stay. Both are settled. */
void row_merge(struct history_row *sum, const struct history_row *more);
/* The usages as they are stored, to be freed. */
void *row_pack(const struct history_row *row, size_t *size);
/* In place of the usages that it has. False if @data is damaged. */
bool row_unpack(struct history_row *row, const void *data, size_t size);
void free_row(struct history_row *row);

#endif
