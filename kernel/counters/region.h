/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_REGION_H
#define _AET_REGION_H

#include <linux/io.h>
#include <linux/pci.h>

#include "counters/package.h"

#define AET_COUNTER_VALID	BIT_ULL(63)
#define AET_COUNTER_MASK	(AET_COUNTER_VALID - 1)
/* What a device that is gone gives for any read. */
#define AET_ALL_ONES		U64_MAX
/* How long a copy of a word stands in for it. An aggregator updates less often. */
#define AET_COPY_NS		NSEC_PER_MSEC

enum aet_region_state {
	AET_ACTIVE,
	AET_FORCED,
	AET_ABSENT,
	AET_OFF,
	AET_DISABLED,
	AET_UNKNOWN,
	AET_REFUSED,
};

/* Follows one hardware counter. */
struct aet_follower {
	u64 last;	/* its high mark; AET_ALL_ONES until it has been read */
	u64 total;
	u64 copy;	/* the word, when anyone last read it */
};

/**
 * struct aet_region - one aggregator's counters. It outlives its device.
 * @node: in the machine's list
 * @attached: @info is of a device that is here now
 * @lock: lets sysfs read @info, @state and @reason without the machine's lock.
 *	Nests outside the package's.
 * @info: as last attached
 * @state: whether it is served
 * @reason: why it is in that @state
 * @package: where it is summed, or NULL. Set once.
 * @in_package: in @package's list
 * @events: those of its layout's events that have ids
 * @column: by event id, the event's position in a row
 * @layout: its layout, from when it was first served
 * @base: its mapping while it is served, else NULL
 * @rows: how many RMIDs it counts
 * @followers: one for each counter of those rows, from when it was first served
 * @copied: the counters that a reader of copies has read in this round; after @followers
 * @status: a copy of its status words. Each copy of all of them starts a round.
 * @round_end: when all copies expire, in monotonic nanoseconds
 * @loss_count: its data-loss count when last read
 * @clock: its update time when last read
 * @clock_since: when @clock was first seen at that value, in jiffies
 *
 * The fields up to @followers change under the machine's lock. From @package on
 * they are under the package's lock, but for @column, which is unused until
 * there are @followers.
 */
struct aet_region {
	struct list_head node;
	bool attached;

	spinlock_t lock; /* see above */
	struct aet_region_info info;
	enum aet_region_state state;
	char reason[AET_REASON_SIZE];

	struct aet_package *package;
	struct list_head in_package;
	u32 events;
	u8 column[AET_MAX_EVENTS];
	const struct aet_layout *layout;
	u64 __iomem *base;
	u32 rows;
	struct aet_follower *followers;
	unsigned long *copied;
	u64 status[AET_STATUS_WORDS];
	u64 round_end;
	u64 loss_count, clock;
	unsigned long clock_since;
};

/* One of a region's status words. */
struct aet_status {
	u64 word;
	struct timespec64 time;	/* if it is one, on the region's own clock */
	bool stalled;		/* when AET_UPDATE_TIME was last read */
};

static inline bool aet_region_is_readable(const struct aet_region *region)
{
	lockdep_assert_held(&region->package->lock);
	/* An AER reset sends no bus event. */
	return region->base && !(region->info.pdev && pci_channel_offline(region->info.pdev));
}

static inline bool aet_region_is_served(const struct aet_region *region)
{
	lockdep_assert_held(&region->lock);
	return region->state == AET_ACTIVE || region->state == AET_FORCED;
}

static inline u64 aet_region_status_word(const struct aet_region *region, unsigned int word)
{
	return readq(region->base + region->layout->rows * region->layout->nr_events + word);
}

void aet_region_set_state(struct aet_region *region, enum aet_region_state state,
			  const char *reason);
int aet_region_start(struct aet_region *region, const struct aet_layout *layout, u32 rows);
void aet_region_stop(struct aet_region *region);
void aet_region_renew_copies(struct aet_region *region, enum aet_freshness freshness);
bool aet_region_read_status(struct aet_region *region, unsigned int word,
			    struct aet_status *status);

#endif
