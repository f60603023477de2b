// SPDX-License-Identifier: MIT
/* Whether a meter has all the counts: none lost, none still on their way, none in other groups. */
#include <x86intrin.h>

#include "meter-state.h"

/* A core keeps its counts for up to 2 ms, or until it switches to a task of another group. */
#define CORE_DELAY_NS	(2 * NSEC_PER_MSEC)
#define LAST_SWITCH_NS	(NSEC_PER_MSEC / 2)
/* An aggregator then gets this long, and longer until its clock has moved. */
#define AGGREGATOR_NS	(2 * NSEC_PER_MSEC)
#define MAX_SETTLE_NS	(100 * NSEC_PER_MSEC)
/* Linux's own driver shows no clock to wait for. */
#define BLIND_SETTLE_NS	(10 * NSEC_PER_MSEC)

/* No core runs this many times faster than the time stamp counter. */
#define MAX_TURBO	8
/* CPU time that may be missing from it: a share, and what the kernel's clocks are off by. */
#define MISSING_SHARE	0.05
#define MISSING_NS	(10 * NSEC_PER_MSEC)
/* The scheduler starts a task's clock as it wakes it, while its CPU may still be asleep. */
#define WAKE_UP_NS	200000

/* The text form, which is all that the module of release 0.1 has, does not count losses. */
static void check_losses(struct meter *meter, const struct aet_snapshot *now)
{
	const struct aet_region *region;

	for (size_t i = 0; i < now->nr_packages; i++) {
		if (snapshot_losses(now, i) != snapshot_losses(meter->last, i))
			meter_flag(meter, now->packages[i], AET_DATA_LOSS);
	}
	if (snapshot_is_binary(now))
		return;
	for (size_t i = 0; (region = aet_regions_get(meter->regions, i)); i++) {
		__u64 losses = aet_region_read_losses(region);

		if (losses > meter->aggregators[i].losses)
			meter_flag(meter, region->package, AET_DATA_LOSS);
		meter->aggregators[i].losses = losses;
	}
}

static void check_clocks(struct meter *meter, __u64 since_last_ns)
{
	const struct aet_region *region;

	for (size_t i = 0; (region = aet_regions_get(meter->regions, i)); i++) {
		double clock = aet_region_read_clock(region);

		if (clock && clock == meter->aggregators[i].clock && since_last_ns > MAX_SETTLE_NS)
			meter_flag(meter, region->package, AET_STALE);
		meter->aggregators[i].clock = clock;
	}
}

void meter_check_aggregators(struct meter *meter, const struct aet_snapshot *now)
{
	check_losses(meter, now);
	if (!meter->settled)
		check_clocks(meter, now->time - meter->last->time);
	meter->settled = false;
}

static void await_aggregators(struct meter *meter, __u64 core_ns)
{
	__u64 start = clock_ns(CLOCK_MONOTONIC);
	const struct aet_region *region;

	sleep_until(start + core_ns);
	for (size_t i = 0; (region = aet_regions_get(meter->regions, i)); i++)
		meter->aggregators[i].clock = aet_region_read_clock(region);
	sleep_until(start + core_ns + AGGREGATOR_NS);
	for (size_t i = 0; (region = aet_regions_get(meter->regions, i)); i++) {
		double *clock = &meter->aggregators[i].clock, before = *clock;

		/* A clock at zero has never run: its die has no cores. */
		while (before && (*clock = aet_region_read_clock(region)) == before) {
			if (clock_ns(CLOCK_MONOTONIC) >= start + MAX_SETTLE_NS) {
				meter_flag(meter, region->package, AET_STALE);
				break;
			}
			sleep_ns(NSEC_PER_MSEC);
		}
	}
	meter->settled = true;
}

int aet_meter_settle(struct aet_meter *meter, bool vacated)
{
	if (private(meter)->regions->count)
		await_aggregators(private(meter), vacated ? LAST_SWITCH_NS : CORE_DELAY_NS);
	else
		sleep_ns(BLIND_SETTLE_NS);
	return aet_meter_step(meter);
}

/* Of all packages. False if it is not counted, or a flag says already that it may be low. */
static bool read_sound_sum(const struct meter *meter, const char *name, double *sum)
{
	size_t event = meter_find_event(&meter->public, name);

	*sum = 0;
	for (size_t p = 0; p < meter->topology.count; p++) {
		struct aet_count count = aet_meter_count(&meter->public, p, event);

		if (!count.known || count.flags)
			return false;
		*sum += count.value;
	}
	return true;
}

/* Reference cycles keep pace with the time stamp counter, unless core cycles show otherwise. */
void aet_meter_check_cpu_time(struct aet_meter *public, __u64 cpu_ns, __u64 sleeps)
{
	struct meter *meter = private(public);
	double per_ns = (double)(__rdtsc() - meter->born_tsc) /
			(clock_ns(CLOCK_MONOTONIC) - meter->born_ns), reference, core;

	if (read_sound_sum(meter, "unhalted_ref_cycles", &reference) &&
	    read_sound_sum(meter, "unhalted_core_cycles", &core) && core <= MAX_TURBO * reference &&
	    reference / per_ns + MISSING_NS + sleeps * WAKE_UP_NS < (1 - MISSING_SHARE) * cpu_ns)
		meter_flag(meter, ALL_PACKAGES, AET_INCOMPLETE);
}
