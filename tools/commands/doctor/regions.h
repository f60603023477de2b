/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_DOCTOR_REGIONS_H
#define AET_DOCTOR_REGIONS_H

#include "lib/base/base.h"

void check_regions(const struct aet_regions *regions);
void check_aggregators(const struct aet_regions *regions);

#endif
