// SPDX-License-Identifier: GPL-2.0-only
/*
 * Matching a region with a layout by its GUID. It is checked, and then either
 * served or kept with the reason why not. Until a region is served, nothing
 * points into its layout, which a rescan may therefore replace.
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
	char reason[AET_REASON_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(reason, sizeof(reason), format, args);
	va_end(args);
	if (state == region->state && !strcmp(reason, region->reason))
		return 0;

	aet_region_set_state(region, state, reason);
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

/* Refuse @region for disagreeing with @layout, where either may be wrong. */
static int refuse_misfit(struct aet_machine *machine, struct aet_region *region,
			 const struct aet_layout *layout, const char *reason)
{
	if (!aet_catalog_is_file(layout))
		return aet_region_refuse(machine, region, reason);
	return set_state(machine, region, AET_REFUSED, "%s; check the layout file 0x%08x.layout",
			 reason, layout->guid);
}

/* Whether @layout is of the kind and size that firmware gives. If not, say why. */
static bool describes(const struct aet_layout *layout, const struct aet_region_info *info,
		      char *reason)
{
	if (info->kind != layout->kind) {
		scnprintf(reason, AET_REASON_SIZE, "it is listed as %s, expected %s",
			  aet_kind_name(info->kind), aet_kind_name(layout->kind));
		return false;
	}
	scnprintf(reason, AET_REASON_SIZE, "it has %u bytes, expected %u for GUID 0x%08x",
		  info->size, aet_layout_size(layout), info->guid);
	return info->size == aet_layout_size(layout);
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
	scnprintf(reason, AET_REASON_SIZE, "it makes %u different events, expected at most %u%s",
		  needed, machine->max_events,
		  needed <= AET_MAX_EVENTS ? " until the module is reloaded" : "");
	return needed <= machine->max_events;
}

/* From here on, @region's package has none of its layout's events unless it is served. */
static void join_package(struct aet_machine *machine, struct aet_region *region)
{
	const struct aet_layout *layout = aet_catalog_find(&machine->catalog, region->info.guid);
	struct aet_package *package = aet_machine_package(machine, region->info.package);
	unsigned long flags;
	u32 events = 0;

	if (region->followers || !layout || !package)
		return;
	for (unsigned int i = 0; i < layout->nr_events; i++) {
		int id = find_event(machine, layout->events[i].name);

		if (id >= 0) {
			events |= BIT(id);
			region->column[id] = i;
		}
	}
	flags = aet_package_lock(package);
	if (!region->package)
		list_add_tail(&region->in_package, &package->regions);
	region->package = package;
	region->events = events;
	aet_package_unlock(package, flags);
}

/* Give ids to @layout's new events, and learn which other regions their sums need. */
static void adopt_layout(struct aet_machine *machine, const struct aet_layout *layout)
{
	struct aet_region *region;

	aet_catalog_keep(layout);
	for (unsigned int i = 0; i < layout->nr_events; i++) {
		if (find_event(machine, layout->events[i].name) >= 0)
			continue;
		if (layout->kind == AET_ENERGY)
			WRITE_ONCE(machine->energy, machine->energy | BIT(machine->nr_events));
		machine->events[machine->nr_events++] = &layout->events[i];
	}
	list_for_each_entry(region, &machine->regions, node)
		join_package(machine, region);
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

static int serve(struct aet_machine *machine, struct aet_region *region,
		 const struct aet_layout *layout)
{
	const struct aet_region_info *info = &region->info;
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
	adopt_layout(machine, layout);
	err = aet_region_start(region, layout, rows);
	if (err)
		return err;

	if (too_few) {
		WRITE_ONCE(region->package->forced, true);
		set_state(machine, region, AET_FORCED,
			  "tracks only %u RMIDs of %u, so its counts may be wrong",
			  info->num_rmids, layout->rows);
	} else {
		aet_region_set_state(region, AET_ACTIVE, "");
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
	join_package(machine, region);

	if (disabled)
		return set_state(machine, region, AET_DISABLED, "disable= names it");
	if (info->fault[0])
		return aet_region_refuse(machine, region, info->fault);
	if (!region->package)
		return set_state(machine, region, AET_REFUSED, "package %d does not exist",
				 info->package);
	if (!describes(layout, info, reason))
		return refuse_misfit(machine, region, layout, reason);
	/* The built-in layouts agree with each other, so a file is one party to this. */
	if (!events_fit(machine, layout, reason))
		return set_state(machine, region, AET_REFUSED, "%s; check each layout file",
				 reason);
	return serve(machine, region, layout);
}
