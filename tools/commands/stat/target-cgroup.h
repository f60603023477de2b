/* SPDX-License-Identifier: GPL-2.0-only */
/* --cgroup: the tasks of a cgroup and of those below it, as they come and go. */
#ifndef AET_STAT_TARGET_CGROUP_H
#define AET_STAT_TARGET_CGROUP_H

#include "target.h"

extern const struct target_kind cgroup_target;

#endif
