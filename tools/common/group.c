// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "group.h"
#include "task.h"
#include "util.h"

/* resctrl lists a zombie until it is reaped, which systemd does after a unit has ended. */
static bool has_live_tasks(const struct aet *aet, const char *path)
{
	pid_t *tids __free(malloc) = NULL;
	int count = must(aet_group_tasks(aet, path, &tids));
	struct task task;

	for (int i = 0; i < count; i++) {
		if (task_read(tids[i], &task) && !task.exiting)
			return true;
	}
	return false;
}

const char *group_in_use(const struct aet *aet, const char *path)
{
	char *cpus __free(malloc) = NULL;
	int err;

	if (has_live_tasks(aet, path))
		return "tasks";
	err = aet_group_cpus(aet, path, &cpus);
	/* Another program has just removed it. */
	if (err == -ENOENT || err == -ENODEV)
		return NULL;
	must(err);
	return *cpus ? "CPUs" : NULL;
}
