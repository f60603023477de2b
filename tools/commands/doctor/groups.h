/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_DOCTOR_GROUPS_H
#define AET_DOCTOR_GROUPS_H

#include "lib/base/base.h"

/* Returns whether there is a @snapshot. */
bool check_permissions(const struct aet *aet, struct aet_snapshot **snapshot);
void check_packages(const struct aet_snapshot *snapshot);
void check_groups(const struct aet *aet, const struct aet_snapshot *snapshot);
/* Other users of resctrl, which move a bill's tasks and remove its groups. */
void check_neighbours(const struct aet_snapshot *snapshot);

#endif
