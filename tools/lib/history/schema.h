/* SPDX-License-Identifier: GPL-2.0-only */
/* The history's tables, and the way to them from each earlier format. */
#ifndef AET_HISTORY_SCHEMA_H
#define AET_HISTORY_SCHEMA_H

#include "history.h"

#define HISTORY_FORMAT		2
/* "AETh" */
#define HISTORY_APPLICATION	1095062632

/*
 * Bring it from its format, 0 for an empty file, to ours. The caller has begun a transaction.
 * Unless it is @in_place, temporary tables stand in for the file's, which stay as they are.
 */
void schema_upgrade(struct history *history, bool in_place);

#endif
