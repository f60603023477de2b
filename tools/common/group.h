/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_COMMON_GROUP_H
#define AET_COMMON_GROUP_H

#include <aet.h>

/* What a group has that removing it would disturb: "tasks", "CPUs" or NULL. */
const char *group_in_use(const struct aet *aet, const char *path);

#endif
