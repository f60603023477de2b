/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Use is recorded at the time that the clock shows, but a clock can be set back, and a time
 * that is recorded must not change.
 */
#ifndef AET_HISTORY_TIMELINE_H
#define AET_HISTORY_TIMELINE_H

#include "entry.h"
#include "history.h"

/* Before history_add(). If the clock is behind the last entry, this one may be moved there. */
void timeline_place(struct history *history, struct entry *entry);

#endif
