/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where the last stored sample left the counters. It is stored in one transaction with that
 * sample, so whatever stops the recorder, the next goes on from there and counts nothing twice.
 */
#ifndef AET_HISTORY_POSITION_H
#define AET_HISTORY_POSITION_H

#include "history.h"
#include "lib/energy/mark.h"

struct position {
	struct mark mark;
	bool orderly;		/* its recorder was told to stop, and sampled nothing more */
	unsigned int sources;	/* those that the machine is known to have */
};

void position_store(struct history *history, const struct position *position);
/* Its mark is to be freed. */
struct position position_load(struct history *history);

/* The rest is for this folder. */

struct sqlite3_stmt;

/* From the first six fields of @row, which format 1 had too. */
void position_read_head(struct position *position, struct sqlite3_stmt *row);

#endif
