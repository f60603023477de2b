/* SPDX-License-Identifier: GPL-2.0-only */
/* One measurement, from its start to its values. Intervals are printed as they pass. */
#ifndef AET_STAT_MEASURE_H
#define AET_STAT_MEASURE_H

#include "target.h"

struct run measure_command(struct session *session, char *const *argv);
/*
 * Until it ends, the command beside it ends, the intervals are over, or a signal comes.
 * Each series gets a run. Returns that command's status.
 */
int measure_target(struct session *session, struct target *target);

#endif
