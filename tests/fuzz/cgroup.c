// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes, as a cgroup's path, give a workload as runtime.h promises. */
#include <assert.h>
#include <fcntl.h>

#include "lib/runtime/claim.h"
#include "lib/runtime/runtime.h"

/* It has no files. */
static const struct host host = { .root = "/proc/self/none", .cgroups = "/proc/self/none" };

/* Every cgroup exists and is root's, so that the whole path is read. */
int __wrap_stat(const char *path, struct stat *status)
{
	*status = (struct stat){};
	return starts_with(path, host.cgroups) ? 0 : fstatat(AT_FDCWD, path, status, 0);
}

void out_of_memory(void)
{
	abort();
}

static void check(const struct identity *identity)
{
	const char *name = workload_get(&identity->workload, ATTR_NAME);

	assert(*identity->key && *identity->tenant && *name);
	assert(*workload_get(&identity->workload, ATTR_KIND));
	for (int i = 0; i < NR_ATTRIBUTES; i++)
		assert(strlen(workload_get(&identity->workload, i)) <= MAX_VALUE);
	if (identity->maker) {
		const char *user = workload_get(&identity->workload, ATTR_USER);

		assert(starts_with(identity->part, identity->maker));
		assert(*user && starts_with(name, user) && name[strlen(user)] == '/');
	}
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	char *cgroup __free(malloc) = xasprintf("/%.*s", (int)size, data);
	struct identity identity __free(identity) = runtime_recognise(&host, cgroup);
	struct identity again __free(identity) = runtime_recognise(&host, identity.part);

	check(&identity);
	assert(starts_with(cgroup, identity.part) && !strcmp(again.key, identity.key));
	runtime_look_up(&host, &identity);
	check(&identity);
	assert(!strcmp(again.key, identity.key));
	return 0;
}
