// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "workload.h"

bool follow_is_running(void)
{
	int fd = open(DAEMON_LOCK_FILE, O_RDONLY | O_CLOEXEC);
	struct flock lock = { .l_type = F_RDLCK };
	bool held = fd >= 0 && !fcntl(fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;

	if (fd >= 0)
		close(fd);
	return held;
}

int moves_lock(void)
{
	int fd = open(MOVES_LOCK_FILE, O_RDONLY | O_CLOEXEC);

	if (fd >= 0)
		flock(fd, LOCK_EX);
	return fd;
}

void moves_unlock(int lock)
{
	if (lock >= 0)
		close(lock);
}

struct aet_workload *workload_of(const struct aet_group *group, bool following)
{
	const char *kind = "group", *name = group->path;
	struct aet_workload *workload;

	if (!aet_workload_read(group->path, &workload))
		return workload;
	/* The idle task is the only one that cannot be moved. */
	if (group->id == AET_ROOT_ID || group->id == AET_REMOVED_ID) {
		kind = "system";
		name = group->id == AET_REMOVED_ID ? "(removed)" :
		       following ? "(idle)" : "(ungrouped)";
	}
	workload = xcalloc(1, sizeof(*workload) + strlen(name) + 1);
	*workload = (struct aet_workload){
		sizeof(*workload), kind, strcpy((char *)(workload + 1), name),
		"", "", "", "", "", false
	};
	return workload;
}

bool workload_matches(const struct aet_workload *workload, const char *pattern)
{
	char *full __free(malloc) = xasprintf("%s:%s", workload->kind, workload->name);

	/* A unit's name can have backslashes, and any name can look like a pattern. */
	return !strcmp(pattern, workload->name) || !strcmp(pattern, full) ||
	       !fnmatch(pattern, workload->name, 0) || !fnmatch(pattern, full, 0);
}
