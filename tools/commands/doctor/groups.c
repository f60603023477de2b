// SPDX-License-Identifier: GPL-2.0-only
/* Whether the groups can be read and made, and whether their counts are whole. */
#include <unistd.h>

#include "cli/error.h"
#include "groups.h"
#include "verdict.h"

/* Of the groups that libpqos makes. The snapshot lists them for five minutes after. */
#define PQOS_PREFIX "pqos-"

bool check_permissions(const struct aet *aet, struct aet_snapshot **snapshot)
{
	char *groups __free(malloc) = xasprintf("%s/mon_groups", aet_info(aet)->mount);
	int err = aet_snapshot_read(aet, snapshot);

	if (err)
		verdict_of_failure(FAIL, err == -EACCES ? "permissions" : "counters");
	else if (access(groups, W_OK))
		verdict(WARN, "permissions", "you can read counters but not make groups (%m); %s",
			"use sudo, or see 'Measuring without root' in aet(1)");
	else
		verdict(GOOD, "permissions", "you can read counters and make groups");
	return !err;
}

void check_packages(const struct aet_snapshot *snapshot)
{
	const struct aet_group *root = aet_snapshot_find_id(snapshot, AET_ROOT_ID);
	int event = aet_snapshot_find_event(snapshot, AET_ENERGY_EVENT);
	struct aet_topology topology;
	bool all = true;

	must(aet_topology_read(snapshot, &topology));
	for (size_t i = 0; i < topology.count; i++) {
		if (aet_group_count(root, topology.packages[i].id, event).known)
			continue;
		verdict(FAIL, "packages", "package %d gives no energy; %s", topology.packages[i].id,
			"mend its regions, or " REPORT_IT);
		all = false;
	}
	if (all)
		verdict(GOOD, "packages", "all %zu give energy", topology.count);
}

static bool is_unmeasured(const struct aet_snapshot *snapshot, const struct aet_group *group)
{
	for (size_t i = 0; i < snapshot->nr_packages; i++) {
		if (aet_group_count(group, snapshot->packages[i], -1).flags & AET_UNMEASURED)
			return true;
	}
	return false;
}

void check_groups(const struct aet *aet, const struct aet_snapshot *snapshot)
{
	size_t count = 0, ailing = 0;

	for (size_t i = 0; i < snapshot->nr_groups; i++) {
		const struct aet_group *group = aet_snapshot_group(snapshot, i);

		if (!group->exists)
			continue;
		count++;
		if (aet_group_is_orphan(aet, group->path))
			verdict(WARN, "groups", "%s was left by a killed measurement; %s",
				group->path, "the next one removes it, or use rmdir");
		else if (is_unmeasured(snapshot, group))
			verdict(WARN, "groups", "%s has use that could not be counted; %s",
				group->path,
				group->kind == AET_GROUP_MONITOR ? "make it again with 'aet run'" :
				"its total is too low, so rely on differences from now on");
		else
			continue;
		ailing++;
	}
	if (!ailing)
		verdict(GOOD, "groups", "%zu, none unmeasured or orphaned", count);
}

void check_neighbours(const struct aet_snapshot *snapshot)
{
	const struct aet_group *group;

	for (size_t i = 0; (group = aet_snapshot_group(snapshot, i)); i++) {
		if (!starts_with(basename(group->path), PQOS_PREFIX))
			continue;
		verdict(WARN, "neighbours", "pqos has run lately. %s, and -r removes groups; %s",
			"Its -p leaves a process in the root group",
			"where you bill, use 'aet top' and 'aet stat' instead");
		return;
	}
	verdict(GOOD, "neighbours", "pqos has not run lately");
}
