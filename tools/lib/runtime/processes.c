// SPDX-License-Identifier: GPL-2.0-only
#include "processes.h"

struct tids threads_of(const struct host *host, const struct identity *identity)
{
	char *dir __free(malloc) = xasprintf("%s%s", host->cgroups, identity->part);
	struct tids threads = {};

	tids_add_cgroup(&threads, dir);
	tids_sort(&threads);
	return threads;
}

uid_t process_uid(const struct host *host, pid_t pid)
{
	char *text __free(malloc) = read_file("%s/proc/%d/status", host->root, pid);
	const char *line = text ? strstr(text, "\nUid:") : NULL;

	return line ? strtoul(line + strlen("\nUid:"), NULL, 10) : (uid_t)-1;
}
