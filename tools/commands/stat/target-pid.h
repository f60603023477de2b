/* SPDX-License-Identifier: GPL-2.0-only */
/* -p: processes, with their threads and descendants. */
#ifndef AET_STAT_TARGET_PID_H
#define AET_STAT_TARGET_PID_H

#include "target.h"

extern const struct target_kind pid_target;

#endif
