// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "cli/error.h"
#include "target-cgroup.h"

/* @path without @root, if it starts with that folder. */
static const char *below(const char *root, const char *path)
{
	size_t length = strlen(root);

	if (strncmp(path, root, length) || (path[length] && path[length] != '/'))
		return path;
	return path[length] ? path + length : "/";
}

static void open_cgroup(struct target *target)
{
	char *root __free(malloc) = cgroup_root(), *threads __free(malloc) = NULL;
	const char *path;

	if (!root)
		die("cgroup2 is not mounted; mount it, or use -p");
	path = below(root, target->session->options.targets[0]);
	threads = read_file("%s/%s/cgroup.threads", root, path);
	if (!threads)
		die("cannot read cgroup '%s' in %s: %m; %s", path, root,
		    "give the path that /proc/PID/cgroup shows");
	/* Without it, arrivals are only seen later. */
	target->wake_fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	target->cgroup_dir = xasprintf("%s/%s", root, path);
	report_add_series(&target->session->report, xasprintf("/%s", path + strspn(path, "/")));
}

static void list_cgroup(struct target *target, struct tids *threads)
{
	char events[4096];

	while (read(target->wake_fd, events, sizeof(events)) > 0)
		;
	/* Writes to cgroup.procs wake us. The watch is renewed in case the cgroup is new. */
	inotify_add_watch(target->wake_fd, target->cgroup_dir, IN_MODIFY);
	tids_add_cgroup(threads, target->cgroup_dir);
}

const struct target_kind cgroup_target = {
	.period_ns = 100 * NSEC_PER_MSEC, .open = open_cgroup, .list = list_cgroup,
};
