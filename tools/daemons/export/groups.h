/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_EXPORT_GROUPS_H
#define AET_EXPORT_GROUPS_H

#include "filter.h"

void groups_write(FILE *out, const struct aet_snapshot *snapshot, const struct filter *filter);

#endif
