// SPDX-License-Identifier: GPL-2.0-only
#include "learn.h"
#include "lxc.h"
#include "processes.h"

#define MONITOR_TITLE "[lxc monitor] "

/* Their folders of containers. LXC's own have no projects. */
static const struct {
	const char *runtime, *folder;
} managers[] = {
	{ "incus", "/var/lib/incus/containers" },
	{ "lxd", "/var/snap/lxd/common/lxd/containers" },
	{ "lxd", "/var/lib/lxd/containers" },
};

/* Its id is its payload's cgroup. LXC before 4.0 had the forms with a slash. */
static enum inside claim(const struct step *step, struct identity *identity)
{
	char *name __free(malloc) = name_between(step->name, "lxc.payload.", "") ?:
				    name_between(step->path, "/lxc.payload/", "") ?:
				    name_between(step->path, "/lxc/", "");

	if (!name) {
		identity->is_helper = true;
		name = name_between(step->name, "lxc.monitor.", "") ?:
		       name_between(step->path, "/lxc.monitor/", "");
		if (!name)
			return 0;
		if (strcmp(name, step->name))
			workload_set(&identity->workload, ATTR_CGROUP, "%.*slxc.payload.%s",
				     (int)(step->name - step->path), step->path, name);
		else
			workload_set(&identity->workload, ATTR_CGROUP, "/lxc.payload/%s", name);
	}
	return claim_guest(identity, "container", name,
			   xstrdup(workload_get(&identity->workload, ATTR_CGROUP)));
}

static const char *name_in_cgroup(const struct identity *identity)
{
	const char *name = basename(identity->id);

	return starts_with(name, "lxc.payload.") ? name + strlen("lxc.payload.") : name;
}

/* FOLDER/NAME, from the monitor's title: the cgroup has "-1" and so on added after a clash. */
static char *ask_monitor(const struct host *host, const struct identity *identity)
{
	struct texts monitor __free(texts) = monitor_arguments(host, identity);
	char *path = monitor.count ? name_between(monitor.all[0], MONITOR_TITLE, "") : NULL;
	char *space = path ? strrchr(path, ' ') : NULL;

	if (space && space[1] && starts_with(name_in_cgroup(identity), space + 1)) {
		*space = '/';
		return path;
	}
	free(path);
	return NULL;
}

static const char *manager_of(const struct host *host, const char *path, const char *name)
{
	if (path && strstr(path, "/containers/"))
		return strstr(path, "/lxd/") ? "lxd" : "incus";
	for (size_t i = 0; !path && i < ARRAY_SIZE(managers); i++) {
		if (host_has(host, "%s/%s", managers[i].folder, name))
			return managers[i].runtime;
	}
	return NULL;
}

static unsigned int look_up(const struct host *host, struct identity *identity)
{
	char *path __free(malloc) = ask_monitor(host, identity);
	const char *known = identity->maker ? name_in_cgroup(identity) :
					      workload_get(&identity->workload, ATTR_GUEST);
	char *name __free(malloc) = xstrdup(path ? basename(path) : known);
	const char *manager = identity->maker ? NULL : manager_of(host, path, name);
	char *end = strrchr(name, '_');

	learn_size(host, identity);
	if (!identity->maker)
		identity_learn(identity, ATTR_GUEST, name);
	/* Theirs are PROJECT_NAME, but for those of the default project. */
	if (identity_learn(identity, ATTR_RUNTIME, manager) && end) {
		workload_set(&identity->workload, ATTR_PROJECT, "%.*s", (int)(end - name), name);
		*end = '/';
	}
	if (manager || !*workload_get(&identity->workload, ATTR_PROJECT))
		learn_chosen(identity, ATTR_NAME, name);
	return LOOK_UP_REPEAT | (path || manager ? LOOK_UP_COMPLETE : 0);
}

const struct runtime lxc_container = { "lxc", IN_HOST | IN_SERVICE | IN_USER, claim, look_up };
