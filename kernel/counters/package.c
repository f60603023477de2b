// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reading a package: each of its regions' counters, summed.
 *
 * A counter is 63 bits and a valid bit. It runs freely and cannot be reset, but
 * may wrap, dip, or restart with its aggregator. So a total follows each counter
 * by itself, and adds up only its steps. Nothing is read unless someone asks.
 */
#include "counters/region.h"

/* Our judgement, not Intel's: a quarter of the range is months of any event. */
#define LONGEST_WRAP	BIT_ULL(61)
/*
 * Beside a high mark: the counter was invalid and empty at a baseline. Either its
 * aggregator restarted or it hides its count, and only its next value can tell.
 */
#define WAS_EMPTY	AET_COUNTER_VALID

DEFINE_PER_CPU(bool, aet_in_package);

/* Returns whether the counter restarted, and so lost some counts. */
static bool follow(struct aet_follower *follower, u64 count)
{
	u64 mark = follower->last, last = mark & AET_COUNTER_MASK;
	u64 step = (count - last) & AET_COUNTER_MASK;

	follower->last = count;
	if (mark == AET_ALL_ONES)
		return false;
	if (count >= last || step < LONGEST_WRAP)
		follower->total += step;
	else if (2 * count >= last)
		/* A dip: the high mark stays, so that nothing counts twice. */
		follower->last = last;
	else if (mark & WAS_EMPTY)
		follower->total += count;
	else
		return true;
	return false;
}

/* The same, for a counter that is invalid. */
static bool hold(struct aet_follower *follower, u64 count, enum aet_reading reading,
		 struct aet_sample *sample)
{
	u64 mark = follower->last, last = mark & AET_COUNTER_MASK;

	if (mark == AET_ALL_ONES || (reading == AET_BASELINE && count))
		return follow(follower, count);
	if (reading == AET_BASELINE)
		follower->last |= WAS_EMPTY;
	/* Empty from the start is just an aggregator that the RMID never ran on. */
	else if (count || (last && !(mark & WAS_EMPTY)))
		sample->held = true;
	if (count > last)
		sample->hidden += count - last;
	return false;
}

/* Bring @follower up to @word. False if that is all ones, and so says nothing. */
static __always_inline bool follow_word(struct aet_region *region, u32 rmid,
					struct aet_follower *follower, u64 word,
					enum aet_reading reading, struct aet_sample *sample)
{
	u64 count = word ^ AET_COUNTER_VALID;

	/* Nearly every word is valid and has not fallen. */
	if (likely(count < AET_COUNTER_MASK && count >= follower->last)) {
		follower->total += count - follower->last;
		follower->last = count;
		return true;
	}
	if (word == AET_ALL_ONES)
		return false;
	count = word & AET_COUNTER_MASK;
	if (word & AET_COUNTER_VALID ? follow(follower, count) :
				       hold(follower, count, reading, sample))
		region->package->restarts[rmid]++;
	return true;
}

static __always_inline u64 read_counter(struct aet_region *region, size_t index,
					struct aet_follower *follower, bool readable,
					enum aet_freshness freshness)
{
	if (unlikely(!readable))
		return AET_ALL_ONES;
	/* One aligned 64-bit load: anything narrower can tear. */
	if (freshness == AET_FRESH || !__test_and_set_bit(index, region->copied))
		follower->copy = readq(region->base + index);
	return follower->copy;
}

/* Before reading @region's counters. Returns whether it is readable. */
static inline bool prepare(struct aet_region *region, enum aet_freshness freshness)
{
	if (!aet_region_is_readable(region))
		return false;
	if (freshness == AET_RECENT)
		aet_region_renew_copies(region, freshness);
	return true;
}

/* Add to @sample what @region has of event @id. Returns whether that was a valid raw count. */
static __always_inline bool add_counter(struct aet_region *region, u32 rmid, unsigned int id,
					bool readable, enum aet_reading reading,
					enum aet_freshness freshness, struct aet_sample *sample)
{
	size_t index = rmid * region->layout->nr_events + region->column[id];
	struct aet_follower *follower = &region->followers[index];
	u64 word = read_counter(region, index, follower, readable, freshness);

	if (reading == AET_RAW && word != AET_ALL_ONES) {
		if (word & AET_COUNTER_VALID)
			sample->count[id] += word & AET_COUNTER_MASK;
		return word & AET_COUNTER_VALID;
	}
	if (!follow_word(region, rmid, follower, word, reading, sample))
		sample->stale |= BIT(id);
	if (reading != AET_RAW)
		sample->count[id] += follower->total;
	return false;
}

/* Read @events of @rmid, which is below the CPU's count of RMIDs. */
void aet_package_read_locked(struct aet_package *package, u32 rmid, u32 events,
			     enum aet_reading reading, enum aet_freshness freshness,
			     struct aet_sample *sample)
{
	u32 covered = 0, refused = 0, valid = reading == AET_RAW ? 0 : events;
	struct aet_region *region;

	lockdep_assert_held(&package->lock);
	sample->stale = 0;
	sample->untracked = 0;
	sample->held = false;
	sample->hidden = 0;
	for (u32 rest = events; rest;)
		sample->count[aet_events_pop(&rest)] = 0;

	list_for_each_entry(region, &package->regions, in_package) {
		u32 wanted = events & region->events;
		bool readable;

		if (!wanted)
			continue;
		covered |= wanted;
		if (!region->followers) {
			refused |= wanted;
			continue;
		}
		if (rmid >= region->rows) {
			sample->untracked |= wanted;
			continue;
		}
		readable = prepare(region, freshness);
		do {
			unsigned int id = aet_events_pop(&wanted);

			if (add_counter(region, rmid, id, readable, reading, freshness, sample))
				valid |= BIT(id);
		} while (wanted);
	}
	sample->restarts = package->restarts[rmid];
	sample->available = covered & valid & ~(refused | sample->untracked | sample->stale);
}

/* The same, for the current task. A baseline starts an account, and is never a copy. */
void aet_package_read(struct aet_package *package, u32 rmid, u32 events, enum aet_reading reading,
		      struct aet_sample *sample)
{
	enum aet_freshness freshness = aet_current_freshness();
	unsigned long flags;

	if (reading == AET_BASELINE)
		freshness = AET_FRESH;
	flags = aet_package_lock(package);
	aet_package_read_locked(package, rmid, events, reading, freshness, sample);
	aet_package_unlock(package, flags);
}

/*
 * Fill in @tallies, which are zeroed but for their RMIDs, for the current task. A control
 * group's file takes one for each child. False if the package has no whole sum of @event.
 */
bool aet_package_tally(struct aet_package *package, unsigned int event, struct aet_tally *tallies,
		       unsigned int count)
{
	enum aet_freshness freshness = aet_current_freshness();
	unsigned long flags = aet_package_lock(package);
	bool covered = false, refused = false;
	struct aet_region *region;
	struct aet_sample unused;

	unused.hidden = 0;
	list_for_each_entry(region, &package->regions, in_package) {
		u32 width, column;
		bool readable;

		if (!(region->events & BIT(event)))
			continue;
		covered = true;
		if (!region->followers) {
			refused = true;
			continue;
		}
		readable = prepare(region, freshness);
		width = region->layout->nr_events;
		column = region->column[event];
		for (struct aet_tally *tally = tallies; tally < tallies + count; tally++) {
			size_t index = tally->rmid * width + column;
			struct aet_follower *follower = region->followers + index;
			u64 word;

			if (tally->rmid >= region->rows) {
				tally->untracked = BIT(event);
				continue;
			}
			word = read_counter(region, index, follower, readable, freshness);
			if (!follow_word(region, tally->rmid, follower, word, AET_TOTAL, &unused))
				tally->stale = BIT(event);
			tally->total += follower->total;
		}
	}
	while (count--)
		tallies[count].restarts = package->restarts[tallies[count].rmid];
	aet_package_unlock(package, flags);
	return covered && !refused;
}

/* A number that changes when any region of @package has lost data. */
u64 aet_package_losses(struct aet_package *package)
{
	enum aet_freshness freshness = aet_current_freshness();
	struct aet_region *region;
	unsigned long flags;
	u64 losses;

	flags = aet_package_lock(package);
	list_for_each_entry(region, &package->regions, in_package) {
		u64 count;

		if (!aet_region_is_readable(region))
			continue;
		if (freshness == AET_FRESH)
			region->status[AET_LOSS_COUNT] =
				aet_region_status_word(region, AET_LOSS_COUNT);
		else
			aet_region_renew_copies(region, freshness);
		count = region->status[AET_LOSS_COUNT];
		if (count == AET_ALL_ONES)
			continue;
		if (count != region->loss_count && region->loss_count != AET_ALL_ONES)
			package->losses++;
		region->loss_count = count;
	}
	losses = package->losses;
	aet_package_unlock(package, flags);
	return losses;
}
