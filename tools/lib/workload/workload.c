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

struct aet_workload workload_named(const char *kind, const char *name)
{
	return (struct aet_workload){
		sizeof(struct aet_workload), kind, name, "", "", "", "", "", false
	};
}

struct aet_workload *workload_copy(const struct aet_workload *workload)
{
	struct aet_workload moved = *workload, *copy;
	const char **texts[] = {
		&moved.kind, &moved.name, &moved.cgroup, &moved.user, &moved.pod_namespace,
		&moved.pod, &moved.container,
	};
	size_t size = sizeof(*copy);
	char *end;

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		size += strlen(*texts[i]) + 1;
	copy = xcalloc(1, size);
	end = (char *)(copy + 1);
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		*texts[i] = strcpy(end, *texts[i]);
		end += strlen(end) + 1;
	}
	*copy = moved;
	return copy;
}

struct aet_workload *workload_of(const struct aet_group *group, bool following)
{
	struct aet_workload plain = workload_named("group", group->path), *followed;

	if (!aet_workload_read(group->path, &followed))
		return followed;
	/* The idle task is the only one that cannot be moved. */
	if (group->id == AET_ROOT_ID)
		plain = workload_named("system", following ? IDLE_NAME : "(ungrouped)");
	else if (group->id == AET_REMOVED_ID)
		plain = workload_named("system", "(removed)");
	return workload_copy(&plain);
}

bool workload_matches(const struct aet_workload *workload, const char *pattern)
{
	char *full __free(malloc) = xasprintf("%s:%s", workload->kind, workload->name);

	/* A unit's name can have backslashes, and any name can look like a pattern. */
	return !strcmp(pattern, workload->name) || !strcmp(pattern, full) ||
	       !fnmatch(pattern, workload->name, 0) || !fnmatch(pattern, full, 0);
}
