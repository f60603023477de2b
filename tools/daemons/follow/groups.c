// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sharing out the RMIDs. Others keep a reserve, and a few more are kept for the ancestors
 * that take in workloads with no group. A tenant's own containers come last of all.
 */
#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/error.h"
#include "follower.h"

#define MIN_RESERVE		4
#define RESERVE_PERCENT		5
#define ROOM_FOR_ANCESTORS	4
#define MAX_TENANT_GROUPS	16
/* resctrl looks once a second for RMIDs that it can use again. */
#define RETRY_NS		(250 * NSEC_PER_MSEC)

static const char *find_group(const struct followed *workload, const char *control)
{
	char its_control[AET_PATH_SIZE];

	for (size_t i = 0; i < workload->nr_groups; i++) {
		aet_path_control(workload->groups[i], its_control);
		if (!strcmp(its_control, control))
			return workload->groups[i];
	}
	return NULL;
}

static void retry_soon(struct follower *follower)
{
	follower->promotion_due = MIN(follower->promotion_due, now() + RETRY_NS);
}

static void set_waiting(struct follower *follower, struct followed *workload)
{
	follower->nr_waiting += !workload->waiting;
	workload->waiting = true;
}

void groups_remove(struct follower *follower, struct followed *workload)
{
	while (workload->nr_groups) {
		char *path = workload->groups[--workload->nr_groups];

		if (aet_group_remove(follower->aet, path))
			print_failure();
		free(path);
		follower->room++;
	}
	if (follower->nr_waiting)
		retry_soon(follower);
}

/* Of all tenants for 0. @last is set to the newest of those workloads. */
static size_t count_tenant_groups(const struct follower *follower, uid_t tenant,
				  struct followed **last)
{
	size_t count = 0;

	for (struct followed *workload = TAILQ_FIRST(&follower->all); workload;
	     workload = TAILQ_NEXT(workload, in_all)) {
		if (workload->nr_groups && workload->identity.maker &&
		    (!tenant || workload->identity.uid == tenant)) {
			count += workload->nr_groups;
			*last = workload;
		}
	}
	return count;
}

static bool may_have_group(struct follower *follower, const struct followed *workload,
			   bool as_ancestor)
{
	struct followed *victim = NULL;

	if (workload->identity.maker)
		return follower->room > ROOM_FOR_ANCESTORS &&
		       count_tenant_groups(follower, workload->identity.uid, &victim) <
		       MAX_TENANT_GROUPS;
	if (follower->room > (as_ancestor || workload_is(&workload->identity.workload, "system") ?
			      0 : ROOM_FOR_ANCESTORS))
		return true;
	if (!count_tenant_groups(follower, 0, &victim))
		return false;
	/* The sweep takes its tasks to their user's group. */
	groups_remove(follower, victim);
	follower->sweep_due = 0;
	return true;
}

static const char *get_group(struct follower *follower, struct followed *workload,
			     const char *control, bool as_ancestor)
{
	const char *found = find_group(workload, control);
	char path[AET_PATH_SIZE];
	int err;

	if (found || !may_have_group(follower, workload, as_ancestor))
		return found;
	err = aet_path_monitor(control, workload->group_name, path) ?:
	      aet_group_try_create(follower->aet, path);
	if (err == -EBUSY)
		retry_soon(follower);
	else if (err == -ENOSPC)
		follower->room = 0;
	else if (err && err != follower->last_refusal)
		print_failure();
	follower->last_refusal = err;
	if (err)
		return NULL;
	follower->room--;
	*(char **)append(&workload->groups, &workload->nr_groups, sizeof(char *)) = xstrdup(path);
	workload_publish(workload);
	workload_look_again(follower, workload);
	return workload->groups[workload->nr_groups - 1];
}

const char *groups_choose(struct follower *follower, const char *cgroup, const char *control)
{
	char *path __free(malloc) = xstrdup(cgroup);

	for (bool as_ancestor = false;; as_ancestor = true) {
		struct followed *workload = workload_add(follower, path);
		const char *group = get_group(follower, workload, control, as_ancestor);

		if (!group && !as_ancestor)
			set_waiting(follower, workload);
		if (group && as_ancestor && !workload->identity.workload.flags) {
			workload->identity.workload.flags = AET_SHARED;
			workload_publish(workload);
		}
		if (group || workload_is(&workload->identity.workload, "system"))
			return group;
		while (*path && workload_find(follower, path) == workload)
			*strrchr(path, '/') = '\0';
	}
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static void keep_existing(struct followed *workload, char **paths, size_t count)
{
	for (size_t i = workload->nr_groups; i--;) {
		if (bsearch(&workload->groups[i], paths, count, sizeof(*paths), compare_paths))
			continue;
		free(workload->groups[i]);
		workload->groups[i] = workload->groups[--workload->nr_groups];
	}
}

void groups_recount(struct follower *follower)
{
	unsigned int offered, counted;
	char **paths;
	int count = aet_group_list(follower->aet, &paths);
	long usable;

	if (count < 0)
		return;
	qsort(paths, count, sizeof(*paths), compare_paths);
	for (struct followed *workload = TAILQ_FIRST(&follower->all); workload;
	     workload = TAILQ_NEXT(workload, in_all))
		keep_existing(workload, paths, count);
	aet_group_list_free(paths);
	aet_rmids(follower->aet, &offered, &counted);
	usable = MIN(offered, counted);
	follower->room = usable - count - (follower->reserve >= 0 ? follower->reserve :
					   MAX(MIN_RESERVE, usable * RESERVE_PERCENT / 100));
}

bool groups_are_there(const struct follower *follower)
{
	const struct followed *root = workload_find(follower, "/");

	char *dir __free(malloc) = NULL;

	if (!root || !root->nr_groups)
		return false;
	dir = xasprintf("%s%s", aet_info(follower->aet)->mount, root->groups[0]);
	return !access(dir, F_OK);
}

int groups_remove_all(const struct aet *aet)
{
	char **paths;
	int count = must(aet_group_list(aet, &paths)), failures = 0;

	for (int i = 0; i < count; i++) {
		if (aet_path_is_followed(paths[i]) && aet_group_remove(aet, paths[i])) {
			print_failure();
			failures++;
		}
	}
	aet_group_list_free(paths);
	return failures;
}
