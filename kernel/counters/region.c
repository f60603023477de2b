// SPDX-License-Identifier: GPL-2.0-only
/* One region: starting and stopping its reads, and its status words. */
#include <linux/jiffies.h>
#include <linux/ktime.h>
#include <linux/vmalloc.h>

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
	size_t bitmap_bytes = BITS_TO_LONGS(counters) * sizeof(long);
	struct aet_follower *followers;

	/* kvmalloc() would round up to a power of two. */
	followers = __vmalloc(counters * sizeof(*followers) + bitmap_bytes,
			      GFP_KERNEL | __GFP_ZERO | __GFP_NOWARN);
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
	region->copied = (unsigned long *)(followers + rows * layout->nr_events);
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
	bitmap_zero(region->copied, region->rows * region->layout->nr_events);
	region->round_end = now + AET_COPY_NS;
}

static struct timespec64 ticks_to_time(u64 ticks, u32 hz)
{
	return (struct timespec64){
		.tv_sec = ticks / hz,
		.tv_nsec = ticks % hz * NSEC_PER_SEC / hz,
	};
}

static u64 read_status_word(struct aet_region *region, unsigned int word)
{
	if (!aet_region_is_readable(region))
		return AET_ALL_ONES;
	if (aet_current_freshness() == AET_RECENT) {
		aet_region_renew_copies(region, AET_RECENT);
		return region->status[word];
	}
	/* The copies are now older than what this reader has seen. */
	region->round_end = 0;
	return aet_region_status_word(region, word);
}

/* False if @region is not served or does not respond. Needs its lock. */
bool aet_region_read_status(struct aet_region *region, unsigned int word,
			    struct aet_status *status)
{
	unsigned long flags;

	if (!aet_region_is_served(region))
		return false;

	flags = aet_package_lock(region->package);
	status->word = read_status_word(region, word);
	if (word == AET_UPDATE_TIME && status->word != AET_ALL_ONES &&
	    status->word != region->clock) {
		region->clock = status->word;
		region->clock_since = jiffies;
	}
	/* The clock of an unpopulated die stays at zero. */
	status->stalled = region->clock && time_after(jiffies, region->clock_since + STALL_JIFFIES);
	aet_package_unlock(region->package, flags);

	status->time = ticks_to_time(status->word, region->layout->timestamp_hz);
	return status->word != AET_ALL_ONES;
}
