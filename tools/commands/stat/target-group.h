/* SPDX-License-Identifier: GPL-2.0-only */
/* --group and -a: what is only read. */
#ifndef AET_STAT_TARGET_GROUP_H
#define AET_STAT_TARGET_GROUP_H

#include "target.h"

extern const struct target_kind group_target, machine_target;

#endif
