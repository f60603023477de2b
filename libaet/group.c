// SPDX-License-Identifier: MIT
#include <sys/stat.h>
#include <unistd.h>

#include "counter.h"
#include "group.h"
#include "path.h"

/* resctrl looks once a second for RMIDs that it can use again. */
#define RMID_WAIT_NS	(3 * NSEC_PER_SEC)
#define RMID_POLL_NS	(50 * NSEC_PER_MSEC)

struct list {
	char **paths;
	size_t count;
	bool failed;	/* for lack of memory */
};

static const char *next_subdirectory(DIR *dir)
{
	struct dirent *entry;

	while (dir && (entry = readdir(dir))) {
		if (entry->d_type == DT_DIR && strcmp(entry->d_name, ".") &&
		    strcmp(entry->d_name, ".."))
			return entry->d_name;
	}
	return NULL;
}

static void list_add(struct list *list, const char *control, const char *between, const char *name)
{
	char **slot = try_append(&list->paths, &list->count, sizeof(*slot));

	if (slot && asprintf(slot, "%s%s%s", control, between, name) >= 0)
		return;
	list->count -= !!slot;
	list->failed = true;
}

static void list_monitors(struct list *list, const struct aet *aet, const char *control)
{
	char file[PATH_MAX];
	const char *name;

	DIR *dir __free(dir) = opendir(group_file(aet, control, "mon_groups", file));

	while ((name = next_subdirectory(dir)))
		list_add(list, strcmp(control, "/") ? control : "", MON_GROUPS, name);
}

static int list_hand_over(struct list *list, char ***paths)
{
	*paths = NULL;
	if (!list->failed && try_append(&list->paths, &list->count, sizeof(char *))) {
		*paths = list->paths;
		return list->count - 1;
	}
	while (list->count)
		free(list->paths[--list->count]);
	free(list->paths);
	return no_memory();
}

int group_list_monitors(const struct aet *aet, const char *control, char ***paths)
{
	struct list list = {};

	list_monitors(&list, aet, control);
	return list_hand_over(&list, paths);
}

/* Each control group comes right after its monitor groups. */
int aet_group_list(const struct aet *aet, char ***paths)
{
	DIR *dir __free(dir) = opendir(aet->mount);
	char control[AET_PATH_SIZE];
	struct list list = {};
	const char *name;

	*paths = NULL;
	if (!dir)
		return fail(errno, "cannot list %s: %m; run 'aet doctor'", aet->mount);
	list_monitors(&list, aet, "/");
	list_add(&list, "/", "", "");
	while ((name = next_subdirectory(dir))) {
		if (!strcmp(name, "info") || !strcmp(name, "mon_groups") ||
		    !strcmp(name, "mon_data"))
			continue;
		snprintf(control, sizeof(control), "/%s", name);
		list_monitors(&list, aet, control);
		list_add(&list, control, "", "");
	}
	return list_hand_over(&list, paths);
}

void aet_group_list_free(char **paths)
{
	for (size_t i = 0; paths && paths[i]; i++)
		free(paths[i]);
	free(paths);
}

int aet_group_find(const struct aet *aet, const char *wanted, char *path)
{
	size_t length = strlen(aet->mount);
	char name[AET_PATH_SIZE + 1];
	bool is_path;

	char **paths __free(paths) = NULL;
	int count = aet_group_list(aet, &paths);

	if (count < 0)
		return count;
	if (!strncmp(wanted, aet->mount, length) && (!wanted[length] || wanted[length] == '/'))
		wanted = wanted[length] ? wanted + length : "/";
	snprintf(name, sizeof(name), "%s", wanted);
	/* As a shell completes it. */
	for (size_t end = strlen(name); end > 1 && name[end - 1] == '/'; end--)
		name[end - 1] = '\0';
	is_path = strchr(name, '/');
	*path = '\0';
	for (int i = 0; *name && i < count; i++) {
		if (strcmp(name, is_path ? paths[i] + (*name != '/') : basename(paths[i])))
			continue;
		if (*path)
			return fail(ENOTUNIQ, "'%s' may be %s or %s; give its path", name, path,
				    paths[i]);
		snprintf(path, AET_PATH_SIZE, "%s", paths[i]);
	}
	return *path ? 0 : fail(ENOENT, "there is no group '%s'; see 'aet list'", name);
}

static int explain_mkdir(int error, const char *dir)
{
	const char *cure = "run 'aet doctor'";

	if (error == ENOSPC || error == EBUSY)
		return fail(error, "no RMID is free; %s", error == EBUSY ?
			    "resctrl is still draining used ones from the cache, so try again" :
			    "remove a group that 'aet list' shows");
	if (error == EACCES || error == EPERM)
		cure = "use sudo, or see 'Measuring without root' in aet(1)";
	else if (error == EROFS)
		cure = "use a writable mount";
	return fail(error, "cannot make %s: %m; %s", dir, cure);
}

static int create(const struct aet *aet, const char *path, bool patient)
{
	__u64 deadline = clock_ns(CLOCK_MONOTONIC) + (patient ? RMID_WAIT_NS : RMID_POLL_NS);
	char dir[PATH_MAX];
	bool late;

	if (path_check(path))
		return -EINVAL;
	group_file(aet, path, "", dir);
	do {
		late = clock_ns(CLOCK_MONOTONIC) > deadline;
		if (!mkdir(dir, 0755)) {
			/* In the end, some events are better than none. */
			if (!counters_are_lacking(aet, path, late))
				return 0;
			/* resctrl hands RMIDs out in turn, so the next try gets another. */
			rmdir(dir);
		} else if (errno == EBUSY && patient && !late) {
			sleep_ns(RMID_POLL_NS);
		} else {
			return explain_mkdir(errno, dir);
		}
	} while (!late);
	return fail(ENOSPC, "no RMID that has counters is free; %s",
		    "remove a group that 'aet list' shows, or try again");
}

int aet_group_create(const struct aet *aet, const char *path)
{
	return create(aet, path, true);
}

int aet_group_try_create(const struct aet *aet, const char *path)
{
	return create(aet, path, false);
}

int aet_group_remove(const struct aet *aet, const char *path)
{
	char dir[PATH_MAX];

	if (path_check(path))
		return -EINVAL;
	if (rmdir(group_file(aet, path, "", dir)) && errno != ENOENT)
		return fail(errno, "cannot remove %s: %m; remove it with rmdir as root", dir);
	return 0;
}

int aet_group_cpus(const struct aet *aet, const char *path, char **cpus)
{
	*cpus = NULL;
	if (path_check(path))
		return -EINVAL;
	/* The root has those that are given to nobody. */
	*cpus = strcmp(path, "/") ? read_file("%s%s/cpus_list", aet->mount, path) : strdup("");
	return *cpus ? 0 : fail(errno, "cannot read the CPUs of %s: %m; see 'aet list'", path);
}
