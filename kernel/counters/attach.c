// SPDX-License-Identifier: GPL-2.0-only
/* Where regions come in and go out, real or fake. Each is remembered while it is away. */
#include <linux/slab.h>

#include "counters/match.h"

/* The region that @info names, which is new unless its device has been here before. */
static struct aet_region *get_region(struct aet_machine *machine,
				     const struct aet_region_info *info)
{
	struct aet_region *region;

	list_for_each_entry(region, &machine->regions, node) {
		if (region->info.index == info->index && !strcmp(region->info.device, info->device))
			return region;
	}
	if (machine->nr_regions == AET_MAX_REGIONS) {
		pr_err("%s: there are more than %d regions\n", info->device, AET_MAX_REGIONS);
		return ERR_PTR(-ENOSPC);
	}
	region = kzalloc(sizeof(*region), GFP_KERNEL);
	if (!region)
		return ERR_PTR(-ENOMEM);
	spin_lock_init(&region->lock);
	region->state = AET_ABSENT;
	list_add_tail(&region->node, &machine->regions);
	WRITE_ONCE(machine->nr_regions, machine->nr_regions + 1);
	return region;
}

static int attach(struct aet_machine *machine, const struct aet_region_info *info)
{
	const struct aet_layout *layout = aet_catalog_find(&machine->catalog, info->guid);
	struct aet_region *region;

	/* Most telemetry is not per RMID, and none of our business. */
	if (info->kind == AET_UNLISTED && !layout)
		return 0;
	region = get_region(machine, info);
	if (IS_ERR(region))
		return PTR_ERR(region);
	if (WARN_ON_ONCE(region->base))
		return -EBUSY;

	/* Its totals belong to what it was, and cannot go on as something else. */
	if (region->package &&
	    (info->guid != region->info.guid || info->package != region->info.package ||
	     (region->followers && info->num_rmids != region->info.num_rmids)))
		return aet_region_refuse(machine, region,
					 "it came back with another GUID, package or RMID count");

	spin_lock(&region->lock);
	region->info = *info;
	if (info->kind == AET_UNLISTED) {
		region->info.kind = layout->kind;
		strscpy(region->info.fault, "no good feature table says how many RMIDs it tracks",
			sizeof(region->info.fault));
	}
	spin_unlock(&region->lock);
	region->attached = true;
	return aet_region_match(machine, region);
}

/**
 * aet_region_attach() - hand in a telemetry region
 * @machine: where it is
 * @info: what firmware says of it; copied
 *
 * Return: 0 whether it is served, refused or ignored, else -ENOMEM or -ENOSPC.
 * Either way, call aet_region_detach() before unmapping it.
 */
int aet_region_attach(struct aet_machine *machine, const struct aet_region_info *info)
{
	int err;

	mutex_lock(&machine->lock);
	err = attach(machine, info) ?: aet_machine_notify(machine);
	mutex_unlock(&machine->lock);
	return err;
}

/* Stop using all the regions of @device. Their totals wait for its return. */
void aet_region_detach(struct aet_machine *machine, const char *device)
{
	struct aet_region *region;

	mutex_lock(&machine->lock);
	list_for_each_entry(region, &machine->regions, node) {
		if (strcmp(region->info.device, device))
			continue;
		aet_region_set_state(region, AET_ABSENT,
				     "its device was removed or has another driver");
		aet_region_stop(region);
		region->attached = false;
		region->info.base = NULL;
		region->info.pdev = NULL;
	}
	mutex_unlock(&machine->lock);
}

/* Read again the layout files that serve no region yet. */
int aet_machine_rescan(struct aet_machine *machine)
{
	struct aet_region *region;
	int err = 0;

	mutex_lock(&machine->lock);
	aet_catalog_forget_unused(&machine->catalog);
	list_for_each_entry(region, &machine->regions, node) {
		if (region->attached && !region->base && !err)
			err = aet_region_match(machine, region);
	}
	err = aet_machine_notify(machine) ?: err;
	mutex_unlock(&machine->lock);
	return err;
}
