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

#endif
