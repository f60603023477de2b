// SPDX-License-Identifier: GPL-2.0-only
/* One region: starting and stopping its reads, and its status words. */
#include <linux/jiffies.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>

#include "counters/region.h"

/* An aggregator updates every few milliseconds. */
#define STALL_JIFFIES HZ

void aet_region_set_state(struct aet_region *region, enum aet_region_state state,
			  const char *reason)
{
	spin_lock(&region->lock);
	region->state = state;
	strscpy(region->reason, reason, sizeof(region->reason));
	spin_unlock(&region->lock);
}

/* Totals start at zero, from each counter's low bits whether it is valid or not. */
static struct aet_follower *take_baseline(u64 __iomem *base, size_t counters)
{
	struct aet_follower *followers = kvcalloc(counters, sizeof(*followers), GFP_KERNEL);

	for (size_t i = 0; followers && i < counters; i++) {
		u64 word = readq(base + i);

		followers[i].last = word == AET_ALL_ONES ? word : word & AET_COUNTER_MASK;
	}
	return followers;
}

/* Let readers into @region's mapping. One that was served before goes on from its totals. */
int aet_region_start(struct aet_region *region, const struct aet_layout *layout, u32 rows)
{
	struct aet_follower *followers = region->followers;
	struct aet_package *package = region->package;
	u64 __iomem *base = region->info.base;
	unsigned long flags;

	if (!followers) {
		followers = take_baseline(base, rows * layout->nr_events);
		if (!followers)
			return -ENOMEM;
	}

	flags = aet_package_lock(package);
	region->layout = layout;
	region->rows = rows;
	region->base = base;
	aet_region_renew_copies(region, AET_FRESH);
	if (!region->followers)
		region->loss_count = region->status[AET_LOSS_COUNT];
	region->followers = followers;
	aet_package_unlock(package, flags);
	return 0;
}

/* Readers hold the package's lock, so none is in the mapping once this returns. */
void aet_region_stop(struct aet_region *region)
{
	unsigned long flags;

	if (!region->base)
		return;
	flags = aet_package_lock(region->package);
	region->base = NULL;
	aet_package_unlock(region->package, flags);
}

/*
 * Start a new round if one is due. No counter's copy is then older than the status
 * words', so whoever has seen the clock move also sees the counts that came with it.
 */
void aet_region_renew_copies(struct aet_region *region, enum aet_freshness freshness)
{
	/* A tracer may have broken into the timekeeper. */
	u64 now = ktime_get_mono_fast_ns();

	lockdep_assert_held(&region->package->lock);
	if (freshness == AET_RECENT && now < region->round_end)
		return;
	for (unsigned int i = 0; i < AET_STATUS_WORDS; i++)
		region->status[i] = aet_region_status_word(region, i);
	region->round++;
	region->round_end = now + AET_COPY_NS;
}

static struct timespec64 ticks_to_time(u64 ticks, u32 hz)
{
	return (struct timespec64){
		.tv_sec = ticks / hz,
		.tv_nsec = ticks % hz * NSEC_PER_SEC / hz,
	};
}

/* False if @region is not served or does not respond. Needs its lock. */
bool aet_region_read_status(struct aet_region *region, struct aet_status *status)
{
	u64 words[AET_STATUS_WORDS];
	unsigned long flags;
	bool responds;

	if (!aet_region_is_served(region))
		return false;

	flags = aet_package_lock(region->package);
	responds = aet_region_is_readable(region);
	if (responds)
		aet_region_renew_copies(region, aet_current_freshness());
	for (unsigned int i = 0; i < AET_STATUS_WORDS && responds; i++) {
		words[i] = region->status[i];
		responds = words[i] != AET_ALL_ONES;
	}
	if (responds && words[AET_UPDATE_TIME] != region->clock) {
		region->clock = words[AET_UPDATE_TIME];
		region->clock_since = jiffies;
	}
	/* The clock of an unpopulated die stays at zero. */
	status->stalled = region->clock && time_after(jiffies, region->clock_since + STALL_JIFFIES);
	aet_package_unlock(region->package, flags);
	if (!responds)
		return false;

	status->loss_count = words[AET_LOSS_COUNT];
	status->loss_time = ticks_to_time(words[AET_LOSS_TIME], region->layout->timestamp_hz);
	status->update_time = ticks_to_time(words[AET_UPDATE_TIME], region->layout->timestamp_hz);
	return true;
}
