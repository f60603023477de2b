// SPDX-License-Identifier: MIT
#include "aggregators.h"

/* A core keeps its counts for up to 2 ms, or until it switches to a task of another group. */
#define CORE_DELAY_NS	(2 * NSEC_PER_MSEC)
#define LAST_SWITCH_NS	(NSEC_PER_MSEC / 2)
/* An aggregator then gets this long, and longer until its clock has moved. */
#define AGGREGATOR_NS	(2 * NSEC_PER_MSEC)
#define MAX_SETTLE_NS	(100 * NSEC_PER_MSEC)
/* Linux's own driver shows no clock to wait for. */
#define BLIND_SETTLE_NS	(10 * NSEC_PER_MSEC)

int aggregators_open(struct aggregators *aggregators)
{
	int err = aet_regions_read(&aggregators->regions);

	if (err)
		return err;
	aggregators->all = calloc(aggregators->regions->count ?: 1, sizeof(*aggregators->all));
	return aggregators->all ? 0 : no_memory();
}

void aggregators_close(struct aggregators *aggregators)
{
	aet_regions_free(aggregators->regions);
	free(aggregators->all);
}

/* Returns whether its clock stands still. One at zero has never run: its die has no cores. */
static bool read_clock(struct aggregators *aggregators, size_t index)
{
	struct aggregator *aggregator = &aggregators->all[index];
	double before = aggregator->clock;

	aggregator->clock = aet_region_read_clock(aet_regions_get(aggregators->regions, index));
	aggregator->stale = before && aggregator->clock == before;
	return aggregator->stale;
}

void aggregators_await(struct aggregators *aggregators, bool vacated)
{
	__u64 start = clock_ns(CLOCK_MONOTONIC), core_ns = vacated ? LAST_SWITCH_NS : CORE_DELAY_NS;
	size_t count = aggregators->regions->count;

	sleep_until(start + (count ? core_ns : BLIND_SETTLE_NS));
	for (size_t i = 0; i < count; i++)
		read_clock(aggregators, i);
	sleep_until(start + core_ns + AGGREGATOR_NS);
	for (size_t i = 0; i < count; i++) {
		if (!aggregators->all[i].clock)
			continue;
		while (read_clock(aggregators, i) &&
		       clock_ns(CLOCK_MONOTONIC) < start + MAX_SETTLE_NS)
			sleep_ns(NSEC_PER_MSEC);
	}
}

void aggregators_check(struct aggregators *aggregators, __u64 since_last_ns)
{
	for (size_t i = 0; i < aggregators->regions->count; i++) {
		read_clock(aggregators, i);
		aggregators->all[i].stale &= since_last_ns > MAX_SETTLE_NS;
	}
}

bool aggregators_are_stale(const struct aggregators *aggregators, int package)
{
	const struct aet_region *region;

	for (size_t i = 0; (region = aet_regions_get(aggregators->regions, i)); i++) {
		if (region->package == package && aggregators->all[i].stale)
			return true;
	}
	return false;
}
