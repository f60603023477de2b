/* SPDX-License-Identifier: GPL-2.0-only */
/* Workloads of aet follow's, by a pattern for their names. */
#ifndef AET_STAT_TARGET_WORKLOAD_H
#define AET_STAT_TARGET_WORKLOAD_H

#include "target.h"

extern const struct target_kind workload_target;

#endif
