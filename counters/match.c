// SPDX-License-Identifier: GPL-2.0-only
/*
 * Matching a region with a layout by its GUID. It is checked, and then either
 * served or kept with the reason why not.
 */
#include "counters/match.h"

/* A machine has many regions of a kind, and one line is enough for all. */
static bool was_reported(const struct aet_machine *machine, const struct aet_region *region)
{
	const struct aet_region *other;

	list_for_each_entry(other, &machine->regions, node) {
		if (other != region && other->info.guid == region->info.guid &&
		    !strcmp(other->reason, region->reason))
			return true;
	}
	return false;
}

/* Returns 0, as no state is an error of the caller's. */
static __printf(4, 5) int set_state(struct aet_machine *machine, struct aet_region *region,
				    enum aet_region_state state, const char *format, ...)
{
	const struct aet_region_info *info = &region->info;
	va_list args;

	region->state = state;
	va_start(args, format);
	vsnprintf(region->reason, sizeof(region->reason), format, args);
	va_end(args);

	if (state == AET_REFUSED)
		pr_warn("%s-%u: refused: %s\n", info->device, info->index, region->reason);
	else if (state != AET_DISABLED && !was_reported(machine, region))
		pr_notice("%s 0x%08x: %s\n", aet_kind_name(info->kind), info->guid, region->reason);
	return 0;
}

int aet_region_refuse(struct aet_machine *machine, struct aet_region *region, const char *reason)
{
	return set_state(machine, region, AET_REFUSED, "%s", reason);
}

static int find_event(const struct aet_machine *machine, const char *name)
{
	for (unsigned int id = 0; id < machine->nr_events; id++) {
		if (!strcmp(machine->events[id]->name, name))
			return id;
	}
	return -ENOENT;
}

static bool counts_alike(const struct aet_event *a, const struct aet_event *b)
{
	return !strcmp(a->unit, b->unit) && a->fraction_bits == b->fraction_bits;
}

/* Whether @layout's events can stand beside those that have ids. If not, say why. */
static bool events_fit(const struct aet_machine *machine, const struct aet_layout *layout,
		       char *reason)
{
	unsigned int needed = machine->nr_events;

	for (unsigned int i = 0; i < layout->nr_events; i++) {
		const struct aet_event *event = &layout->events[i];
		int id = find_event(machine, event->name);

		if (id < 0) {
			needed++;
		} else if (!counts_alike(event, machine->events[id])) {
			scnprintf(reason, AET_REASON_SIZE,
				  "%s is in %s with %u fraction bits, expected %s with %u",
				  event->name, event->unit, event->fraction_bits,
				  machine->events[id]->unit, machine->events[id]->fraction_bits);
			return false;
		}
	}
	scnprintf(reason, AET_REASON_SIZE, "it makes %u different events, expected at most %d",
		  needed, AET_MAX_EVENTS);
	return needed <= AET_MAX_EVENTS;
}

/* From here on, @package has none of @layout's events unless @region is served. */
static void join_package(struct aet_machine *machine, struct aet_region *region,
			 const struct aet_layout *layout, struct aet_package *package)
{
	unsigned long flags;

	for (unsigned int i = 0; i < layout->nr_events; i++) {
		int id = find_event(machine, layout->events[i].name);

		if (id < 0) {
			id = machine->nr_events++;
			machine->events[id] = &layout->events[i];
			if (layout->kind == AET_ENERGY)
				WRITE_ONCE(machine->energy, machine->energy | BIT(id));
		}
		region->events |= BIT(id);
		region->column[id] = i;
	}
	region->layout = layout;
	region->package = package;
	flags = aet_package_lock(package);
	list_add_tail(&region->in_package, &package->regions);
	aet_package_unlock(package, flags);
}

/* Why @region cannot be served beside the others of its package, or NULL. */
static const char *find_clash(const struct aet_region *region)
{
	const struct aet_region_info *info = &region->info;
	const struct aet_region *other;
	unsigned int served = 0;

	list_for_each_entry(other, &region->package->regions, in_package) {
		if (!other->base)
			continue;
		if (info->base < other->info.base + other->info.size &&
		    other->info.base < info->base + info->size)
			return "it overlaps another region";
		if (++served == AET_MAX_PACKAGE_REGIONS)
			return "its package has " __stringify(AET_MAX_PACKAGE_REGIONS) " already";
	}
	return NULL;
}

static int serve(struct aet_machine *machine, struct aet_region *region)
{
	const struct aet_region_info *info = &region->info;
	const struct aet_layout *layout = region->layout;
	u32 rows = min3(layout->rows, info->num_rmids, machine->config.cpu_rmids);
	bool too_few = info->num_rmids < layout->rows;
	const char *clash = find_clash(region);
	int err;

	if (clash)
		return aet_region_refuse(machine, region, clash);
	/* RMIDs then share counters, which gives plausible garbage. */
	if (too_few && !aet_selection_has(&machine->config.force, info->kind, info->guid))
		return set_state(machine, region, AET_OFF,
				 "tracks only %u RMIDs of %u, so it is off; force=%s turns it on",
				 info->num_rmids, layout->rows, aet_kind_name(info->kind));
	if (!rows)
		return set_state(machine, region, AET_REFUSED, "it tracks no RMID");
	err = aet_region_start(region, rows);
	if (err)
		return err;

	region->state = AET_ACTIVE;
	region->reason[0] = '\0';
	if (too_few) {
		WRITE_ONCE(region->package->forced, true);
		set_state(machine, region, AET_FORCED,
			  "tracks only %u RMIDs of %u, so its counts may be wrong",
			  info->num_rmids, layout->rows);
	}
	WRITE_ONCE(machine->num_rmids, min(machine->num_rmids, rows));
	machine->max_rmids = max(machine->max_rmids, rows);
	/* Pairs with aet_machine_served(). */
	smp_store_release(&machine->served, machine->served | region->events);
	return 0;
}

/* Decide @region's state. Only a lack of memory is an error. */
int aet_region_match(struct aet_machine *machine, struct aet_region *region)
{
	struct aet_region_info *info = &region->info;
	struct aet_package *package = aet_machine_package(machine, info->package);
	const struct aet_layout *layout = aet_catalog_find(&machine->catalog, info->guid);
	bool disabled = aet_selection_has(&machine->config.disable, info->kind, info->guid);
	char reason[AET_REASON_SIZE];

	lockdep_assert_held(&machine->lock);

	if (!layout && !disabled) {
		int err = aet_catalog_load(&machine->catalog, info->guid,
					   info->pdev ? &info->pdev->dev : NULL, reason);

		if (err == -ENOMEM)
			return err;
		if (err)
			return set_state(machine, region, AET_UNKNOWN, "no layout: %s", reason);
		layout = aet_catalog_find(&machine->catalog, info->guid);
	}
	if (layout && package && !region->package) {
		if (!events_fit(machine, layout, reason))
			return aet_region_refuse(machine, region, reason);
		join_package(machine, region, layout, package);
	}

	if (disabled)
		return set_state(machine, region, AET_DISABLED, "disable= names it");
	if (info->fault[0])
		return aet_region_refuse(machine, region, info->fault);
	if (!package)
		return set_state(machine, region, AET_REFUSED, "package %d does not exist",
				 info->package);
	if (info->kind != layout->kind)
		return set_state(machine, region, AET_REFUSED, "it is listed as %s, expected %s",
				 aet_kind_name(info->kind), aet_kind_name(layout->kind));
	if (info->size != aet_layout_size(layout))
		return set_state(machine, region, AET_REFUSED,
				 "it has %u bytes, expected %u for GUID 0x%08x",
				 info->size, aet_layout_size(layout), info->guid);
	return serve(machine, region);
}
