/* SPDX-License-Identifier: GPL-2.0-only */
/* Frames of the board, for programs or for a terminal that cannot be drawn on. */
#ifndef AET_TOP_BATCH_H
#define AET_TOP_BATCH_H

#include "board.h"

/* Dies of a column that there is not. */
void batch_write(const struct board *board, struct table_style style, bool first);

#endif
