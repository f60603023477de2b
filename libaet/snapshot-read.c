// SPDX-License-Identifier: MIT
#include "snapshot-read.h"
#include "source-aetfs.h"
#include "source-linux.h"

int snapshot_read(const struct aet *aet, const struct selection *selection,
		  struct aet_snapshot **result)
{
	struct snapshot *snapshot = snapshot_new();
	int err = !snapshot ? no_memory() :
		  is_aetfs(aet) ? source_read_aetfs(aet, selection, snapshot) :
				  source_read_linux(aet, selection, snapshot);

	return snapshot_hand_over(snapshot, err, result);
}

static void flag_stale(struct snapshot *snapshot, int package)
{
	for (size_t i = 0; i < snapshot->public.nr_groups; i++) {
		struct reading *reading = group_reading(&snapshot->groups[i], package);

		if (reading && snapshot->groups[i].public.exists)
			reading->flags |= AET_STALE;
	}
}

int aet_snapshot_read_events(const struct aet *aet, const char *const *events,
			     struct aet_snapshot **result)
{
	struct selection selection = { .events = events, .all_groups = true };
	int err = snapshot_read(aet, &selection, result);
	const struct aet_region *region;
	struct snapshot *snapshot;

	if (err)
		return err;
	snapshot = container_of(*result, struct snapshot, public);
	err = aet_regions_read(&snapshot->regions);
	snapshot->public.regions = snapshot->regions;
	for (size_t i = 0; !err && (region = aet_regions_get(snapshot->regions, i)); i++) {
		if (!strcmp(region->state, "stalled"))
			flag_stale(snapshot, region->package);
	}
	return snapshot_hand_over(snapshot, err, result);
}

int aet_snapshot_read(const struct aet *aet, struct aet_snapshot **result)
{
	return aet_snapshot_read_events(aet, NULL, result);
}
