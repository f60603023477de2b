/* SPDX-License-Identifier: GPL-2.0-only */
/* Measuring what is running already. */
#ifndef AET_STAT_WATCH_H
#define AET_STAT_WATCH_H

#include "session.h"

/* Add the series and their runs to the report. Returns the exit status so far. */
int watch_target(struct session *session);

#endif
