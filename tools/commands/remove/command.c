// SPDX-License-Identifier: GPL-2.0-only
/* aet remove: give back the RMIDs of groups that have served. */
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "lib/base/task.h"
#include "lib/workload/locks.h"

static const char help[] =
	"Usage: aet remove [--force] GROUP...\n"
	"       aet remove --empty\n"
	"Remove groups, by their names or their paths, which frees their RMIDs.\n\n"
	"  -f, --force  also a group that has tasks, CPUs or monitor groups\n"
	"      --empty  every monitor group that has neither tasks nor CPUs; print their paths\n";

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

/* What a group has that removing it would disturb: "tasks", "CPUs" or NULL. */
static const char *group_in_use(const struct aet *aet, const char *path)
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

/* rmdir takes a control group's monitor groups with it. */
static bool has_monitor_groups(const struct aet *aet, const char *path)
{
	char control[AET_PATH_SIZE], **paths;
	int count = must(aet_group_list(aet, &paths));
	bool found = false;

	for (int i = 0; i < count; i++) {
		aet_path_control(paths[i], control);
		found |= aet_path_is_monitor(paths[i]) && !strcmp(control, path);
	}
	aet_group_list_free(paths);
	return found;
}

static void check_removable(const struct aet *aet, const char *path, bool force)
{
	const char *use;

	if (!strcmp(path, "/"))
		die("the root group cannot be removed; name another");
	if (force)
		return;
	use = has_monitor_groups(aet, path) ? "monitor groups" : group_in_use(aet, path);
	if (use)
		die("%s has %s; use --force to remove it all the same", path, use);
}

/* One wrong name removes nothing. */
static void remove_named(const struct aet *aet, char **names, int count, bool force)
{
	char (*paths)[AET_PATH_SIZE] = xcalloc(count, sizeof(*paths));

	for (int i = 0; i < count; i++) {
		must(aet_group_find(aet, names[i], paths[i]));
		check_removable(aet, paths[i], force);
	}
	for (int i = 0; i < count; i++)
		must(aet_group_remove(aet, paths[i]));
	free(paths);
}

/* A measurement's group is empty between its runs, and aet follow looks after its own. */
static bool is_spare(const struct aet *aet, const char *path)
{
	return aet_path_is_monitor(path) &&
	       (!aet_path_is_temporary(path) || aet_group_is_orphan(aet, path)) &&
	       (!aet_path_is_followed(path) || !follow_is_running()) &&
	       !group_in_use(aet, path);
}

static void remove_empty(const struct aet *aet)
{
	char **paths, shown[AET_ESCAPED_SIZE(AET_PATH_SIZE)];
	int count = must(aet_group_list(aet, &paths));

	for (int i = 0; i < count; i++) {
		if (!is_spare(aet, paths[i]))
			continue;
		must(aet_group_remove(aet, paths[i]));
		aet_escape(shown, paths[i]);
		puts(shown);
	}
	aet_group_list_free(paths);
}

int command_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "force", no_argument, NULL, 'f' },
		{ "empty", no_argument, NULL, 'e' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	bool force = false, empty = false;
	int option;

	struct aet *aet __free(context) = NULL;

	while ((option = next_option(argc, argv, "f", options, help)) != -1) {
		force |= option == 'f';
		empty |= option == 'e';
	}
	if (empty && (force || optind < argc))
		die("--empty takes nothing else; see 'aet remove --help'");
	if (!empty && optind == argc)
		die("no group is named; see 'aet remove --help'");
	aet = open_context();
	if (empty)
		remove_empty(aet);
	else
		remove_named(aet, argv + optind, argc - optind, force);
	return 0;
}
