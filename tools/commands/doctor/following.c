// SPDX-License-Identifier: GPL-2.0-only
/* Whether aet follow runs, and how much of the energy it puts a name to. */
#include <string.h>

#include "doctor.h"
#include "lib/workload/workload.h"

#define CHECK		"following"
#define WATCH_NS	(200 * NSEC_PER_MSEC)

enum share { NAMED, SHARED, KERNEL, IDLE, OTHER, NR_SHARES };

static enum share share_of(const struct aet_group *group)
{
	struct aet_workload *workload __free(malloc) = workload_of(group, true);

	if (workload->shared)
		return SHARED;
	if (group->id == AET_ROOT_ID)
		return IDLE;
	if (strcmp(workload->kind, "system") || group->id == AET_REMOVED_ID)
		return NAMED;
	return *workload->cgroup ? OTHER : KERNEL;
}

static void report_shares(const struct aet_snapshot *before, const struct aet_snapshot *after)
{
	double counts[NR_SHARES] = {}, percent = 0;
	const struct aet_group *group;
	size_t nr_shared = 0;

	for (size_t i = 0; (group = aet_snapshot_group(after, i)); i++) {
		enum share share = share_of(group);

		nr_shared += group->exists && share == SHARED;
		for (size_t p = 0; (group->exists || !group->id) && p < after->nr_packages; p++) {
			__u64 fallen = 0;
			__u64 step = aet_snapshot_delta(before, after, group, after->packages[p],
							AET_ENERGY_EVENT, &fallen).value;

			counts[share] += step;
			percent += step / 100.0;
		}
	}
	percent = percent ?: 1;
	verdict(GOOD, CHECK,
		"%.0f%% of the energy has a workload's name; %s %.0f%%, %s %.0f%%, %s %.0f%%",
		counts[NAMED] / percent, "the kernel has", counts[KERNEL] / percent, "idle cores",
		counts[IDLE] / percent, "the root cgroup", counts[OTHER] / percent);
	if (nr_shared)
		verdict(WARN, CHECK, "%zu workload(s), with %.0f%%, have counted others too; %s",
			nr_shared, counts[SHARED] / percent,
			"free RMIDs with 'aet remove --empty', or lower --reserve");
}

void check_following(const struct aet *aet, const struct aet_snapshot *snapshot)
{
	struct aet_snapshot *after __free(snapshot) = NULL;
	const struct aet_group *group;

	if (follow_is_running()) {
		sleep_ns(WATCH_NS);
		if (aet_snapshot_read(aet, &after))
			verdict_of_failure(FAIL, CHECK);
		else
			report_shares(snapshot, after);
		return;
	}
	for (size_t i = 0; (group = aet_snapshot_group(snapshot, i)); i++) {
		if (!group->exists || !aet_path_is_followed(group->path))
			continue;
		verdict(FAIL, CHECK, "a killed 'aet follow' has left groups, which %s",
			"new workloads inherit; start it again, or run 'aet follow --undo'");
		return;
	}
	verdict(GOOD, CHECK, "off; 'systemctl enable --now aet-follow' names every workload");
}
