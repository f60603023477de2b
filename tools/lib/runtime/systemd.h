/* SPDX-License-Identifier: GPL-2.0-only */
/* systemd's units and users, and the cgroups that nobody else claims. */
#ifndef AET_RUNTIME_SYSTEMD_H
#define AET_RUNTIME_SYSTEMD_H

#include "claim.h"

extern const struct runtime systemd_user;
extern const struct runtime systemd_unit;
extern const struct runtime plain_cgroup;

#endif
