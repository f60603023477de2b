/* SPDX-License-Identifier: GPL-2.0-only */
/* Which runs of which commands are made, and what is said of them. */
#ifndef AET_STAT_RUNS_H
#define AET_STAT_RUNS_H

#include "session.h"

/* Add the series and their runs to the report. Returns the exit status so far. */
int run_commands(struct session *session);

#endif
