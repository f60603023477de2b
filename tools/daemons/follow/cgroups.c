// SPDX-License-Identifier: GPL-2.0-only
#include <libgen.h>
#include <search.h>

#include "cgroups.h"
#include "roster.h"

/* A user's own containers, beyond which they count as the user. */
#define OFFSPRING_AT_ONCE	256
#define OFFSPRING_A_SECOND	1

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static int compare_ids(const void *a, const void *b)
{
	return COMPARE(((const struct cgroup *)a)->id, ((const struct cgroup *)b)->id);
}

struct cgroup *cgroup_find(const struct follower *follower, const char *path)
{
	struct cgroup **found = tfind(&path, &follower->cgroups_by_path, compare_paths);

	return found ? *found : NULL;
}

struct cgroup *cgroup_find_id(const struct follower *follower, __u64 id)
{
	struct cgroup key, **found;

	key.id = id;
	found = tfind(&key, &follower->cgroups_by_id, compare_ids);
	return found ? *found : NULL;
}

/* 0 if there is none. */
static __u64 id_of(const struct follower *follower, const char *path)
{
	char *dir __free(malloc) = xasprintf("%s%s", follower->host.cgroups, path);
	struct stat status;

	if (!strcmp(path, KERNEL_CGROUP))
		return ~0ULL;
	return stat(dir, &status) ? 0 : status.st_ino;
}

bool cgroup_cpu_time(const struct follower *follower, const char *path, __u64 *ns)
{
	char *text __free(malloc) = read_file("%s%s/cpu.stat", follower->host.cgroups, path);

	if (!text || !starts_with(text, "usage_usec "))
		return false;
	*ns = strtoull(text + strlen("usage_usec "), NULL, 10) * 1000;
	return true;
}

static void read_part(const struct follower *follower, struct cgroup *part)
{
	bool is_read = !part->is_unsure;
	__u64 own = 0, below;
	struct cgroup *child;

	/* Those below first, so that what they use meanwhile is not taken off. */
	TAILQ_FOREACH(child, &part->children, in_parent) {
		if (child->is_part && cgroup_cpu_time(follower, child->path, &below))
			own -= below;
		else if (child->is_part)
			is_read = false;
	}
	if (!cgroup_cpu_time(follower, part->path, &below)) {
		part->workload->time.misses++;
		return;
	}
	own += below - part->gone_ns;
	if (!is_read)
		part->workload->time.misses++;
	else if ((__s64)(own - part->own_ns) > 0)
		part->workload->time.ns += own - part->own_ns;
	part->own_ns = own;
	part->is_unsure = false;
}

void cgroups_read_time(const struct follower *follower, struct followed *workload)
{
	struct cgroup *cgroup;

	TAILQ_FOREACH(cgroup, &workload->cgroups, in_workload) {
		if (cgroup->is_part)
			read_part(follower, cgroup);
	}
}

/* A part comes or goes, and the one above is to have neither more nor less time for that. */
static void tell_parent(const struct follower *follower, const struct cgroup *part, int sign)
{
	__u64 ns;

	if (!part->parent || !part->parent->workload->nr_pooled)
		return;
	if (cgroup_cpu_time(follower, part->path, &ns))
		part->parent->gone_ns += sign * ns;
	else
		part->parent->is_unsure = true;
}

static void drop(struct follower *follower, struct cgroup *cgroup, bool is_replaced)
{
	struct followed *workload = cgroup->workload;

	while (!TAILQ_EMPTY(&cgroup->children))
		drop(follower, TAILQ_FIRST(&cgroup->children), is_replaced);
	if (cgroup->is_part && is_replaced) {
		workload->time.misses++;
		cgroup->parent->is_unsure = true;
	} else if (cgroup->is_part) {
		if (workload->nr_pooled)
			read_part(follower, cgroup);
		tell_parent(follower, cgroup, 1);
	}
	tdelete(cgroup, &follower->cgroups_by_path, compare_paths);
	tdelete(cgroup, &follower->cgroups_by_id, compare_ids);
	TAILQ_REMOVE(&follower->cgroups, cgroup, in_all);
	TAILQ_REMOVE(&cgroup->parent->children, cgroup, in_parent);
	TAILQ_REMOVE(&workload->cgroups, cgroup, in_workload);
	if (cgroup->has_arrivals)
		TAILQ_REMOVE(&follower->arrivals, cgroup, in_arrivals);
	if (cgroup->has_latecomers)
		TAILQ_REMOVE(&follower->latecomers, cgroup, in_latecomers);
	if (TAILQ_EMPTY(&workload->cgroups))
		roster_stage(workload, &follower->emptied);
	free_tids(&cgroup->placed);
	free(cgroup->path);
	free(cgroup);
}

void cgroup_check(struct follower *follower, struct cgroup *cgroup)
{
	char *events __free(malloc) = NULL;

	if (cgroup_is_top(cgroup))
		return;
	events = read_file("%s%s/cgroup.events", follower->host.cgroups, cgroup->path);
	if (!events || !strstr(events, "populated 1"))
		drop(follower, cgroup, false);
}

static struct cgroup *part_of(struct cgroup *cgroup)
{
	return !cgroup || cgroup->is_part ? cgroup : cgroup->parent;
}

static bool may_be_workload(struct follower *follower, const struct identity *identity)
{
	struct cgroup *maker = identity->maker ? cgroup_find(follower, identity->maker) : NULL;

	return !maker || roster_find(follower, identity->key) ||
	       allowance_take(&maker->workload->offspring, OFFSPRING_AT_ONCE, OFFSPRING_A_SECOND);
}

static struct cgroup *add(struct follower *follower, const char *path, __u64 id)
{
	struct identity identity __free(identity) = runtime_recognise(&follower->host, path);
	char *above __free(malloc) = xstrdup(identity.part);
	bool is_part = !strcmp(identity.part, path);
	struct cgroup *cgroup, *parent = NULL;

	if (*path == '/' && path[1]) {
		parent = part_of(cgroup_get(follower, is_part ? dirname(above) : above));
		if (!parent)
			return NULL;
	}
	cgroup = xcalloc(1, sizeof(*cgroup));
	*cgroup = (struct cgroup){
		.path = xstrdup(path), .id = id, .parent = parent,
		.is_part = is_part && may_be_workload(follower, &identity),
		.sweep = follower->sweep.number,
	};
	cgroup->workload = cgroup->is_part ? roster_get(follower, &identity) : parent->workload;
	roster_stage(cgroup->workload, NULL);
	TAILQ_INIT(&cgroup->children);
	allocated(tsearch(cgroup, &follower->cgroups_by_path, compare_paths));
	allocated(tsearch(cgroup, &follower->cgroups_by_id, compare_ids));
	TAILQ_INSERT_TAIL(&follower->cgroups, cgroup, in_all);
	TAILQ_INSERT_TAIL(&cgroup->workload->cgroups, cgroup, in_workload);
	if (parent)
		TAILQ_INSERT_TAIL(&parent->children, cgroup, in_parent);
	if (cgroup->is_part)
		tell_parent(follower, cgroup, -1);
	if (cgroup->is_part && cgroup->workload->nr_pooled)
		cgroup_cpu_time(follower, path, &cgroup->own_ns);
	return cgroup;
}

struct cgroup *cgroup_get(struct follower *follower, const char *path)
{
	struct cgroup *cgroup = cgroup_find(follower, path);
	__u64 id;

	if (cgroup && cgroup_is_top(cgroup))
		return cgroup;
	id = id_of(follower, path);
	if (cgroup && cgroup->id == id)
		return cgroup;
	if (cgroup)
		drop(follower, cgroup, true);
	/* Another way to write the path of one that we know can only be through "..". */
	return id && !cgroup_find_id(follower, id) ? add(follower, path, id) : NULL;
}
