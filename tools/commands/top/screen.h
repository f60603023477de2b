/* SPDX-License-Identifier: GPL-2.0-only */
/* The board on a terminal. */
#ifndef AET_TOP_SCREEN_H
#define AET_TOP_SCREEN_H

#include "board.h"

/* Whether there is a terminal whose cursor can be placed. */
bool screen_is_usable(void);
void screen_open(void);
/* If it is open. */
void screen_close(void);
/* Show the board and obey keys until @deadline (CLOCK_MONOTONIC). Returns false to quit. */
bool screen_run(struct board *board, __u64 deadline);

#endif
