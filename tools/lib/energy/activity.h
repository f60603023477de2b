/* SPDX-License-Identifier: GPL-2.0-only */
/* What the shares go by: how long the CPUs were idle, and each group's memory traffic. */
#ifndef AET_ENERGY_ACTIVITY_H
#define AET_ENERGY_ACTIVITY_H

#include "lib/workload/accounts.h"
#include "mark.h"

void activity_read_time(struct mark *mark);
void activity_read_traffic(const struct aet *aet, const struct accounts *accounts,
			   const struct mark *before, struct mark *mark);

#endif
