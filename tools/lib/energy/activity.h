/* SPDX-License-Identifier: GPL-2.0-only */
/* What the shares go by: how long the CPUs were busy, and each group's memory traffic. */
#ifndef AET_ENERGY_ACTIVITY_H
#define AET_ENERGY_ACTIVITY_H

#include "lib/workload/accounts.h"
#include "mark.h"

/* Each of these adds counters to @mark, which follows @before. */
void activity_read_time(const struct mark *before, struct mark *mark);
/* False if this kernel miscounts traffic, of which @mark then has none. */
bool activity_read_traffic(const struct aet *aet, const struct accounts *accounts,
			   const struct mark *before, struct mark *mark);

#endif
