/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_MACHINE_H
#define _AET_MACHINE_H

#include <linux/mutex.h>
#include <linux/notifier.h>

#include "counters/package.h"
#include "counters/selection.h"
#include "events/catalog.h"

/* Firmware gives a package's id in eight bits. */
#define AET_PACKAGE_IDS		256
/* A real package has eight. Its lock is held while all are read. */
#define AET_MAX_PACKAGE_REGIONS	64
#define AET_MAX_REGIONS		1024

/**
 * struct aet_machine_config - what does not change while the module is loaded
 * @packages: the ids that exist
 * @cpu_rmids: how many RMIDs the CPU has
 * @force: regions to serve though they track too few RMIDs
 * @disable: regions not to serve
 */
struct aet_machine_config {
	DECLARE_BITMAP(packages, AET_PACKAGE_IDS);
	u32 cpu_rmids;
	struct aet_selection force, disable;
};

/**
 * struct aet_machine - all regions and events
 * @config: as given
 * @lock: covers every change. It is held while layout files are read, so no
 *	reader takes it. Nests outside a region's lock and a package's.
 * @catalog: layouts by GUID
 * @watchers: views to call, under @lock, after a change
 * @regions: every per-RMID region seen, oldest first
 * @nr_regions: their number
 * @nr_events: ids given out, each to the first served event of its name
 * @max_events: how many ids there can ever be. Final before any books are opened.
 * @events: by id
 * @energy: those that came with an energy layout
 * @served: the events that some region serves, or has served
 * @num_rmids: the RMIDs that every such region counts
 * @max_rmids: the RMIDs that some such region counts
 * @nr_packages: how many packages there are
 * @packages: in order of id
 *
 * Regions, ids and their layouts are only ever added. So whoever has an id from
 * aet_machine_served() may use @events, and read @packages, with no lock.
 */
struct aet_machine {
	struct aet_machine_config config;
	struct mutex lock; /* see above */
	struct aet_catalog catalog;
	struct raw_notifier_head watchers;
	struct list_head regions;
	unsigned int nr_regions;
	unsigned int nr_events, max_events;
	const struct aet_event *events[AET_MAX_EVENTS];
	u32 energy;
	u32 served;
	u32 num_rmids, max_rmids;
	unsigned int nr_packages;
	struct aet_package packages[];
};

static inline u32 aet_machine_served(const struct aet_machine *machine)
{
	/* Pairs with the release in serve(), so that the events are seen whole. */
	return smp_load_acquire(&machine->served);
}

struct aet_machine *aet_machine_create(const struct aet_machine_config *config);
void aet_machine_destroy(struct aet_machine *machine);
void aet_machine_bound_events(struct aet_machine *machine);
struct aet_package *aet_machine_package(struct aet_machine *machine, int id);
unsigned int aet_machine_list_events(const struct aet_machine *machine, u32 events, u8 *ids);
int aet_machine_watch(struct aet_machine *machine, struct notifier_block *watcher);
void aet_machine_unwatch(struct aet_machine *machine, struct notifier_block *watcher);
int aet_machine_notify(struct aet_machine *machine);
int aet_machine_rescan(struct aet_machine *machine);

#endif
