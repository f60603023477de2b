/* SPDX-License-Identifier: GPL-2.0-only */
/* A meter with two sums of the same steps. Failing to read the counters ends the program. */
#ifndef AET_STAT_GAUGE_H
#define AET_STAT_GAUGE_H

#include "lib/energy/energy.h"

/* In the order of the meter's packages and events. */
struct tally {
	struct aet_count counts[AET_MAX_PACKAGES][AET_MAX_EVENTS];
	__u32 fallen[AET_MAX_PACKAGES];	/* bit N: event N has not come back from a fall */
	unsigned int flags;		/* of every count */
};

struct gauge {
	struct aet_meter *meter;
	struct tally total, interval;
	struct energy shares;
};

/* Move what the meter has counted to both sums. */
void gauge_collect(struct gauge *gauge);
/* Cast doubt on every count of both. */
void gauge_flag(struct gauge *gauge, enum aet_flag flag);

#endif
