// SPDX-License-Identifier: GPL-2.0-only
/* What other users of resctrl do to a bill: they move its tasks, and remove its group. */
#include <string.h>

#include "doctor.h"
#include "lib/base/task.h"

#define CHECK		"neighbours"
/* Of the groups that libpqos makes. The snapshot lists them for five minutes after. */
#define PQOS_PREFIX	"pqos-"

/* How many threads of the service that @group is named for are in no lasting group. */
static size_t count_escaped(const char *cgroups, const struct aet_group *group)
{
	char *dir __free(malloc) = xasprintf("%s/system.slice/%s", cgroups, basename(group->path));
	struct tids tids __free(tids) = {};
	char path[AET_PATH_SIZE];
	size_t count = 0;

	tids_add_cgroup(&tids, dir);
	for (size_t i = 0; i < tids.count; i++)
		count += !aet_group_of_task(tids.all[i], path) &&
			 (!aet_path_is_monitor(path) || aet_path_is_followed(path));
	return count;
}

void check_neighbours(const struct aet_snapshot *snapshot)
{
	char *cgroups __free(malloc) = cgroup_root();
	const struct aet_group *group;
	bool quiet = true, pqos = false;

	for (size_t i = 0; (group = aet_snapshot_group(snapshot, i)); i++) {
		bool current = group->exists || !aet_snapshot_find_path(snapshot, group->path);
		size_t count = cgroups && current && group->kind == AET_GROUP_MONITOR ?
			       count_escaped(cgroups, group) : 0;

		pqos |= !strncmp(basename(group->path), PQOS_PREFIX, strlen(PQOS_PREFIX));
		if (!count)
			continue;
		verdict(WARN, CHECK, "%s %s, so %zu thread(s) of that service go unbilled; %s",
			group->path, group->exists ? "has lost tasks" : "was removed", count,
			"restart the service");
		quiet = false;
	}
	if (pqos)
		verdict(WARN, CHECK, "pqos has run lately. %s, and -r removes groups; %s",
			"Its -p leaves a process in the root group",
			"put those back with 'aet run'");
	else if (quiet)
		verdict(GOOD, CHECK, "no service has been taken from its group");
}
