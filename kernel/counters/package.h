/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_PACKAGE_H
#define _AET_PACKAGE_H

#include <linux/bitops.h>
#include <linux/cache.h>
#include <linux/cred.h>
#include <linux/list.h>
#include <linux/percpu.h>
#include <linux/spinlock.h>

#include "events/layout.h"

/* Take the lowest id out of a set of events, which is not empty. */
static inline unsigned int aet_events_pop(u32 *events)
{
	unsigned int id = __ffs(*events);

	*events &= *events - 1;
	return id;
}

/**
 * struct aet_package - the regions whose counters add up
 * @lock: covers the rest, and in each region what is said to be under it.
 *	Raw and innermost, as perf reads with interrupts off. Use aet_package_lock().
 * @id: physical package id
 * @dir_name: what its directory is called, in every view
 * @forced: a region is served only because of force=
 * @regions: all that have a layout, served or not, since one that is missing
 *	makes a sum partial
 * @losses: how often a region's data-loss count was seen to change
 * @restarts: for each RMID, how often one of its counters restarted
 */
struct aet_package {
	raw_spinlock_t lock;
	unsigned int id;
	char dir_name[sizeof("mon_PERF_PKG_255")];
	bool forced;
	struct list_head regions;
	u64 losses;
	u32 *restarts;
} ____cacheline_aligned;

DECLARE_PER_CPU(bool, aet_in_package);

static inline unsigned long aet_package_lock(struct aet_package *package)
	__acquires(&package->lock)
{
	unsigned long flags;

	local_irq_save(flags);
	this_cpu_write(aet_in_package, true);
	raw_spin_lock(&package->lock);
	return flags;
}

static inline void aet_package_unlock(struct aet_package *package, unsigned long flags)
	__releases(&package->lock)
{
	raw_spin_unlock(&package->lock);
	this_cpu_write(aet_in_package, false);
	local_irq_restore(flags);
}

/* False in an NMI, and in a tracer that has broken in on this CPU's hold of a package. */
static inline bool aet_package_may_lock(void)
{
	return !in_nmi() && !this_cpu_read(aet_in_package);
}

/* A region is slow, and is read with interrupts off. Only root may do that without bound. */
enum aet_freshness {
	AET_FRESH,	/* from the region */
	AET_RECENT,	/* from a copy, if that is younger than AET_COPY_NS */
};

/* Not capable(): nothing is denied, so there is nothing to audit. */
static inline enum aet_freshness aet_current_freshness(void)
{
	const struct cred *cred = current_cred();

	if (cred->user_ns == &init_user_ns && cap_raised(cred->cap_effective, CAP_SYS_ADMIN))
		return AET_FRESH;
	return AET_RECENT;
}

enum aet_reading {
	AET_RAW,	/* the sum of the valid counters, as they stand */
	AET_TOTAL,	/* the sum of their steps since they were first served; never falls */
	AET_BASELINE,	/* AET_TOTAL, taking an invalid counter's low bits at their word */
};

/**
 * struct aet_sample - some events of one RMID on one package
 * @available: events whose @count is whole
 * @stale: events of which a region cannot be read now; its steps count on its return
 * @untracked: events of which a region has no row for this RMID
 * @held: a counter that has counted before is invalid now
 * @hidden: how far the low bits of such counters are ahead of their totals
 * @restarts: as in &struct aet_package
 * @count: by event id, for the events asked for. A total that is not available
 *	is still the sum of all the steps seen.
 */
struct aet_sample {
	u32 available, stale, untracked;
	bool held;
	u64 hidden;
	u32 restarts;
	u64 count[AET_MAX_EVENTS];
};

/* How many RMIDs one hold of a package's lock may read, as interrupts are off meanwhile. */
#define AET_MAX_TALLIES 8

/* The total of one event of one RMID. The fields after @rmid are as in &struct aet_sample. */
struct aet_tally {
	u32 rmid;
	u32 stale, untracked, restarts;
	u64 total;
};

void aet_package_read_locked(struct aet_package *package, u32 rmid, u32 events,
			     enum aet_reading reading, enum aet_freshness freshness,
			     struct aet_sample *sample);
void aet_package_read(struct aet_package *package, u32 rmid, u32 events, enum aet_reading reading,
		      struct aet_sample *sample);
bool aet_package_tally(struct aet_package *package, unsigned int event, struct aet_tally *tallies,
		       unsigned int count);
u64 aet_package_losses(struct aet_package *package);

#endif
