/* SPDX-License-Identifier: GPL-2.0-only */
/* Adding to the history, between history_begin() and history_commit(). */
#ifndef AET_HISTORY_WRITE_H
#define AET_HISTORY_WRITE_H

#include "entry.h"
#include "history.h"
#include "row.h"

/* Each use is dealt evenly to the rows that it touches. */
void history_add(struct history *history, const struct entry *entry);
/* Whether there are minutes that are old enough to be summed into their quarter hours. */
bool history_can_roll_up(struct history *history, __s64 now);
/* Sum some of them, few enough to keep a transaction small. */
void history_roll_up(struct history *history, __s64 now);

/* The rest is for this folder. */

/* Settle it, and store it in place of the one that has its start. */
void write_row(struct history *history, struct history_row *row);

#endif
