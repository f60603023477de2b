// SPDX-License-Identifier: GPL-2.0-only
#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include "cli/error.h"
#include "priority.h"

/*
 * On such a kernel, a real-time task outside the root cgroup keeps the cpu controller from being
 * enabled. Nothing but its configuration says so.
 */
static bool schedules_real_time_by_group(void)
{
	char *config __free(malloc) = NULL;
	struct utsname kernel;

	uname(&kernel);
	config = read_file("/boot/config-%s", kernel.release) ?:
		 read_file("/lib/modules/%s/config", kernel.release);
	return config && strstr(config, "\nCONFIG_RT_GROUP_SCHED=y");
}

void priority_raise(void)
{
	const struct sched_param lowest = { .sched_priority = 1 }, none = {};

	if (!schedules_real_time_by_group() &&
	    !sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK, &lowest))
		return;
	if (sched_setscheduler(0, SCHED_OTHER | SCHED_RESET_ON_FORK, &none) ||
	    setpriority(PRIO_PROCESS, 0, PRIO_MIN))
		warning("cannot get a high priority (%m), so a busy machine may delay us");
}
