// SPDX-License-Identifier: GPL-2.0-only
/*
 * A workload is closed: the cgroups below it are its own, whatever they are called, since
 * it may be free to make them. The exceptions are those that its manager makes.
 */
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "lineage.h"

#define HEX "0123456789abcdef"

const char *container_id_in(const char *name)
{
	for (size_t length; *name; name += length ?: 1) {
		length = strspn(name, HEX);
		if (length == CONTAINER_ID_LENGTH)
			return name;
	}
	return NULL;
}

const char *pod_uid_in(const char *name)
{
	const char *start = strncmp(name, "pod", 3) ? strstr(name, "-pod") : name - 1;

	return start && strspn(start + 4, HEX "-_") >= 32 ? start + 4 : NULL;
}

static bool is(const char *name, const char *pattern)
{
	return !fnmatch(pattern, name, FNM_NOESCAPE);
}

static bool is_container(const char *name, const char *prefix)
{
	return !strncmp(name, prefix, strlen(prefix)) &&
	       container_id_in(name) == name + strlen(prefix);
}

static int container_kind(const char *name)
{
	return is_container(name, "docker-") ? KIND_DOCKER :
	       is_container(name, "libpod-") ? KIND_PODMAN : -1;
}

/* Of a cgroup that root has made outside every workload. @path has its ancestors too. */
static enum kind open_kind(const char *path, const char *name)
{
	if (container_kind(name) >= 0)
		return container_kind(name);
	if (is(path, "/docker/*") && container_id_in(name) == name)
		return KIND_DOCKER;
	if (is(path, "*/*kubepods*/*") && pod_uid_in(name))
		return KIND_POD;
	if (is(path, "/user.slice/user-[0-9]*.slice"))
		return KIND_USER;
	if (is(name, "machine-qemu\\x2d*.scope"))
		return KIND_VM;
	if (is(name, "lxc.payload.?*"))
		return KIND_LXC;
	return is(name, "*.slice") ? KIND_SLICE : is(name, "*.service") ? KIND_SERVICE :
	       is(name, "*.scope") ? KIND_SCOPE : KIND_CGROUP;
}

static bool is_roots(const char *root, const char *cgroup, size_t length)
{
	char *dir __free(malloc) = xasprintf("%s%.*s", root, (int)length, cgroup);
	struct stat status;

	return !stat(dir, &status) && !status.st_uid;
}

/* The kind of the cgroup at @path, or -1 if it is a part of the workload @above. */
static int kind_below(const char *root, const struct ancestor *above, const char *path)
{
	const char *name = basename(path);

	switch (above->kind) {
	case KIND_OTHER:
	case KIND_SLICE:
	case KIND_CGROUP:
		return is_roots(root, path, above->length) ? (int)open_kind(path, name) : -1;
	case KIND_USER:
		return container_kind(name);
	case KIND_POD:
		return container_id_in(name) && !strstr(name, "conmon") ? KIND_POD_CONTAINER : -1;
	case KIND_SCOPE:
		return name == path + above->length + 1 &&
		       (is(path, "*slurmstepd.scope/job_[0-9]*") ||
			is(path, "*slurmstepd.scope/s[0-9A-Z]*")) ? KIND_JOB : -1;
	default:
		return -1;
	}
}

void lineage_of(const char *root, const char *cgroup, struct lineage *lineage)
{
	char *path __free(malloc) = xstrdup(cgroup);

	lineage->all[0] = (struct ancestor){ .kind = KIND_OTHER, .length = 1 };
	lineage->count = 1;
	for (size_t depth = 1, end = 0; depth < MAX_LINEAGE && cgroup[end] && cgroup[1]; depth++) {
		const struct ancestor *above = &lineage->all[lineage->count - 1];
		uid_t tenant = 0;
		int kind;

		end += 1 + strcspn(cgroup + end + 1, "/");
		path[end] = '\0';
		kind = kind_below(root, above, path);
		if (above->kind == KIND_USER)
			tenant = strtoul(path + strlen("/user.slice/user-"), NULL, 10);
		if (kind >= 0)
			lineage->all[lineage->count++] = (struct ancestor){ kind, end, tenant };
		path[end] = cgroup[end];
	}
}
