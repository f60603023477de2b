// SPDX-License-Identifier: GPL-2.0-only
/* The machine as the views see it: its packages, its events, and news of changes. */
#include <linux/bitmap.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "counters/machine.h"
#include "counters/region.h"

struct aet_machine *aet_machine_create(const struct aet_machine_config *config)
{
	unsigned int id, nr_packages = bitmap_weight(config->packages, AET_PACKAGE_IDS);
	struct aet_machine *machine;
	int err;

	machine = kzalloc(struct_size(machine, packages, nr_packages), GFP_KERNEL);
	if (!machine)
		return ERR_PTR(-ENOMEM);
	machine->config = *config;
	machine->num_rmids = config->cpu_rmids;
	machine->max_events = AET_MAX_EVENTS;
	mutex_init(&machine->lock);
	RAW_INIT_NOTIFIER_HEAD(&machine->watchers);
	INIT_LIST_HEAD(&machine->regions);
	err = aet_catalog_init(&machine->catalog);
	if (err) {
		kfree(machine);
		return ERR_PTR(err);
	}

	for_each_set_bit(id, config->packages, AET_PACKAGE_IDS) {
		struct aet_package *package = &machine->packages[machine->nr_packages++];

		raw_spin_lock_init(&package->lock);
		INIT_LIST_HEAD(&package->regions);
		package->id = id;
		scnprintf(package->dir_name, sizeof(package->dir_name), "mon_PERF_PKG_%02u", id);
		package->restarts = kcalloc(config->cpu_rmids, sizeof(u32), GFP_KERNEL);
		if (!package->restarts) {
			aet_machine_destroy(machine);
			return ERR_PTR(-ENOMEM);
		}
	}
	return machine;
}

/* The views and the source of regions are gone by now. */
void aet_machine_destroy(struct aet_machine *machine)
{
	struct aet_region *region, *next;

	list_for_each_entry_safe(region, next, &machine->regions, node) {
		vfree(region->followers);
		kfree(region);
	}
	for (unsigned int i = 0; i < machine->nr_packages; i++)
		kfree(machine->packages[i].restarts);
	aet_catalog_destroy(&machine->catalog);
	mutex_destroy(&machine->lock);
	kfree(machine);
}

static bool is_complete(const struct aet_machine *machine)
{
	const struct aet_region *region;

	list_for_each_entry(region, &machine->regions, node) {
		if (!region->followers && region->state != AET_DISABLED)
			return false;
	}
	for (unsigned int i = 0; i < machine->nr_packages; i++) {
		if (list_empty(&machine->packages[i].regions))
			return false;
	}
	return true;
}

/*
 * Every group has room for each event that can come. Once all regions have been found,
 * no more can, unless a package has none yet or a layout file may still be put right.
 */
void aet_machine_bound_events(struct aet_machine *machine)
{
	mutex_lock(&machine->lock);
	if (is_complete(machine))
		machine->max_events = machine->nr_events;
	mutex_unlock(&machine->lock);
}

struct aet_package *aet_machine_package(struct aet_machine *machine, int id)
{
	for (unsigned int i = 0; i < machine->nr_packages; i++) {
		if (machine->packages[i].id == id)
			return &machine->packages[i];
	}
	return NULL;
}

/* Put @events in @ids as they are shown, energy first, and return how many there are. */
unsigned int aet_machine_list_events(const struct aet_machine *machine, u32 events, u8 *ids)
{
	u32 first = events & READ_ONCE(machine->energy), rest = events & ~first;
	unsigned int count = 0;

	while (first || rest)
		ids[count++] = aet_events_pop(first ? &first : &rest);
	return count;
}

/*
 * Call @watcher now, and after every change. It brings its view up to date and
 * returns notifier_from_errno(), so that a failed call is made good by the next.
 */
int aet_machine_watch(struct aet_machine *machine, struct notifier_block *watcher)
{
	int err;

	mutex_lock(&machine->lock);
	err = notifier_to_errno(watcher->notifier_call(watcher, 0, machine)) ?:
	      raw_notifier_chain_register(&machine->watchers, watcher);
	mutex_unlock(&machine->lock);
	return err;
}

void aet_machine_unwatch(struct aet_machine *machine, struct notifier_block *watcher)
{
	mutex_lock(&machine->lock);
	raw_notifier_chain_unregister(&machine->watchers, watcher);
	mutex_unlock(&machine->lock);
}

int aet_machine_notify(struct aet_machine *machine)
{
	lockdep_assert_held(&machine->lock);
	return notifier_to_errno(raw_notifier_call_chain(&machine->watchers, 0, machine));
}
