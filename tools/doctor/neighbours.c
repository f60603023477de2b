// SPDX-License-Identifier: GPL-2.0-only
/* What other users of resctrl do to a bill: they move its tasks, and remove its group. */
#include <string.h>
#include <unistd.h>

#include "common/task.h"
#include "doctor.h"

#define CHECK		"neighbours"
/* libpqos makes this, and leaves it until the next boot. */
#define PQOS_LOCK	"/var/lock/libpqos"

/* How many threads of the service that @group is named for are in no monitor group. */
static size_t count_escaped(const char *cgroups, const struct aet_group *group)
{
	char *dir __free(malloc) = xasprintf("%s/system.slice/%s", cgroups, basename(group->path));
	struct tids tids __free(tids) = {};
	char path[AET_PATH_SIZE];
	size_t count = 0;

	tids_add_cgroup(&tids, dir);
	for (size_t i = 0; i < tids.count; i++)
		count += !aet_group_of_task(tids.all[i], path) && !aet_path_is_monitor(path);
	return count;
}

void check_neighbours(const struct aet_snapshot *snapshot)
{
	char *cgroups __free(malloc) = cgroup_root();
	const struct aet_group *group;
	bool quiet = true;

	for (size_t i = 0; cgroups && (group = aet_snapshot_group(snapshot, i)); i++) {
		bool current = group->exists || !aet_snapshot_find_path(snapshot, group->path);
		size_t count = current && group->kind == AET_GROUP_MONITOR ?
			       count_escaped(cgroups, group) : 0;

		if (!count)
			continue;
		verdict(WARN, CHECK, "%s %s, so %zu thread(s) of that service go unbilled; %s",
			group->path, group->exists ? "has lost tasks" : "was removed", count,
			"restart the service");
		quiet = false;
	}
	if (!access(PQOS_LOCK, F_OK))
		verdict(WARN, CHECK, "pqos has run here. %s, and -r removes groups; %s",
			"Its -p leaves a process in the root group",
			"put those back with 'aet run'");
	else if (quiet)
		verdict(GOOD, CHECK, "no service has been taken from its group");
}
