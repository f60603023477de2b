/* SPDX-License-Identifier: MIT */
/* What meter.c, which adds up the counts, shares with meter-checks.c. */
#ifndef LIBAET_METER_STATE_H
#define LIBAET_METER_STATE_H

#include "meter.h"
#include "snapshot.h"

#define ALL_PACKAGES	(-2)

struct aggregator {
	__u64 losses;
	double clock;
};

struct meter {
	struct aet_meter public;
	const struct aet *aet;
	struct aet_event events[AET_MAX_EVENTS];
	struct aet_topology topology;
	struct aet_count (*counts)[AET_MAX_EVENTS];	/* for each package */
	struct aet_snapshot *last;
	__u64 born_ns, born_tsc;

	bool whole_machine;
	struct selection selection;
	struct fall *falls;
	size_t nr_falls;

	struct aet_regions *regions;
	struct aggregator *aggregators;	/* of each region, at the last step */
	bool settled;			/* their clocks have just been checked */
};

static inline struct meter *private(const struct aet_meter *meter)
{
	return container_of(meter, struct meter, public);
}

/* Every count of the package with that @id, or of ALL_PACKAGES. */
void meter_flag(struct meter *meter, int id, enum aet_flag flag);
/* For the step from the last snapshot to @now. */
void meter_check_aggregators(struct meter *meter, const struct aet_snapshot *now);

#endif
