/* SPDX-License-Identifier: GPL-2.0-only */
/* One thing that is measured: its meter, and what that has counted in all and lately. */
#ifndef AET_STAT_SUBJECT_H
#define AET_STAT_SUBJECT_H

#include "lib/energy/step.h"

/* In the order of the meter's packages and events. */
struct sums {
	struct aet_count counts[AET_MAX_PACKAGES][AET_MAX_EVENTS];
	__u32 fallen[AET_MAX_PACKAGES];	/* bit N: event N has not come back from a fall */
	unsigned int flags;		/* of every count */
};

struct subject {
	struct aet_meter *meter;
	struct sums total, interval;
	struct energy shares;
};

/* Move what the meter has counted to both sums. */
void subject_collect(struct subject *subject);
/* Cast doubt on every count of both. */
void subject_flag(struct subject *subject, enum aet_flag flag);

#endif
