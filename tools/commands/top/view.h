/* SPDX-License-Identifier: GPL-2.0-only */
/* The texts that the screen and batch mode share. Strings are to be freed. */
#ifndef AET_TOP_VIEW_H
#define AET_TOP_VIEW_H

#include "board.h"

struct phrase format_watts(double watts);
struct phrase format_share(const struct board *board, const struct row *row);
/* In a tree, the line that heads the kind if the row at @index is its first; else NULL. */
char *describe_kind(const struct board *board, size_t index);
char *describe_total(const struct board *board);
/* What the figures are of. */
char *describe_scope(const struct board *board);
/* Its flags, its CPUs, and the programs in it. Raw bytes. */
char *describe_tasks(const struct board *board, const struct row *row);

#endif
