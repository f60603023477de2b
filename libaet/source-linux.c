// SPDX-License-Identifier: MIT
/* A group's id is its inode number, which resctrl does not reuse. Groups may go during the walk. */
#include <sys/stat.h>

#include "counter.h"
#include "group.h"
#include "path.h"
#include "source-linux.h"

/* Enough for the six decimals that Linux prints of an event that no layout here describes. */
#define UNKNOWN_FRACTION_BITS 20

struct walk {
	struct snapshot *snapshot;
	const struct aet *aet;
};

static int add_packages(struct walk *walk)
{
	int packages[AET_MAX_PACKAGES], err = 0;
	size_t count = counter_packages(walk->aet, packages, AET_MAX_PACKAGES);

	while (!err && count)
		err = snapshot_add_package(walk->snapshot, packages[--count]);
	return err;
}

static bool is_selected_event(const char *name, const struct selection *selection)
{
	for (const char *const *event = selection->events; event && *event; event++) {
		if (!strcmp(*event, name))
			return true;
	}
	return !selection->events;
}

static int add_event(struct walk *walk, const char *name)
{
	char *text __free(malloc) = NULL;
	const struct aet_event *known;

	for (size_t i = 0; (known = aet_event_known(i, NULL)); i++) {
		if (!strcmp(known->name, name))
			return snapshot_add_event(walk->snapshot, name, known->unit,
						  known->fraction_bits);
	}
	text = counter_read(walk->aet, "/", walk->snapshot->packages[0], name);
	return snapshot_add_event(walk->snapshot, name, "units",
				  text && strchr(text, '.') ? UNKNOWN_FRACTION_BITS : 0);
}

static int add_events(struct walk *walk, const struct selection *selection)
{
	char *names __free(malloc) = read_file("%s" INFO_DIR "/mon_features", walk->aet->mount);
	int err = 0;

	if (!names)
		return fail(errno, "cannot read the events of %s: %m; run 'aet doctor'",
			    walk->aet->mount);
	for (char *rest = names; !err && rest && *rest;) {
		const char *name = strsep(&rest, "\n");

		if (is_selected_event(name, selection))
			err = add_event(walk, name);
	}
	return err;
}

static int read_counts(struct walk *walk, const struct group *group, int package)
{
	struct reading *reading = group_reading(group, package);

	for (size_t i = 0; i < walk->snapshot->public.nr_events; i++) {
		const struct aet_event *event = &walk->snapshot->events[i];

		char *text __free(malloc) =
			counter_read(walk->aet, group->public.path, package, event->name);
		double fraction;
		__u64 whole;

		if (!text && errno == EACCES)
			return fail(EACCES, "no permission to read the counters in %s; use sudo",
				    walk->aet->mount);
		if (!text || !counter_parse(text, &whole, &fraction))
			continue;
		/* Linux prints enough decimals for this to give back the very count. */
		reading->counts[i] = (whole << event->fraction_bits) +
				     (__u64)(fraction * BIT(event->fraction_bits) + 0.5);
		reading->available |= BIT(i);
	}
	return 0;
}

static __u64 id_of(struct walk *walk, const char *path)
{
	char dir[PATH_MAX];
	struct stat status;

	if (!strcmp(path, "/"))
		return AET_ROOT_ID;
	return stat(group_file(walk->aet, path, "", dir), &status) ? 0 : status.st_ino;
}

static bool has_group(const struct snapshot *snapshot, __u64 id)
{
	for (size_t i = 0; i < snapshot->public.nr_groups; i++) {
		if (snapshot->groups[i].public.id == id)
			return true;
	}
	return false;
}

static int add_group(struct walk *walk, const char *path)
{
	struct aet_group group = { .id = id_of(walk, path), .rmid = -1, .path = path };
	char control[AET_PATH_SIZE];
	const struct group *added;
	int err = 0;

	/* A rename can show us a group twice. */
	if (!group.id || has_group(walk->snapshot, group.id))
		return 0;
	if (aet_path_is_monitor(path)) {
		aet_path_control(path, control);
		group.kind = AET_GROUP_MONITOR;
		group.parent = id_of(walk, control);
	}
	added = snapshot_add_group(walk->snapshot, &group);
	if (!added)
		return no_memory();
	for (size_t i = 0; !err && i < walk->snapshot->public.nr_packages; i++)
		err = read_counts(walk, added, walk->snapshot->packages[i]);
	return err;
}

static bool is_selected(const char *path, const struct selection *selection)
{
	char control[AET_PATH_SIZE];

	aet_path_control(path, control);
	for (size_t i = 0; i < selection->count; i++) {
		if (!strcmp(selection->paths[i], path) || !strcmp(selection->paths[i], control))
			return true;
	}
	return selection->all_groups;
}

/* A control group's files include its monitor groups. */
static void subtract_from_parent(const struct snapshot *snapshot, const struct group *child)
{
	const struct group *parent = snapshot_group(snapshot, child->public.parent);

	for (size_t p = 0; parent && p < snapshot->public.nr_packages; p++) {
		__u64 *counts = group_reading(parent, snapshot->packages[p])->counts;
		const __u64 *part = group_reading(child, snapshot->packages[p])->counts;

		for (size_t i = 0; i < snapshot->public.nr_events; i++)
			counts[i] -= MIN(part[i], counts[i]);
	}
}

int source_read_linux(const struct aet *aet, const struct selection *selection,
		      struct snapshot *snapshot)
{
	char *boot __free(malloc) = read_file("/proc/sys/kernel/random/boot_id");
	char **paths __free(paths) = NULL;
	struct walk walk = { .snapshot = snapshot, .aet = aet };
	int err;

	snapshot->public.time = clock_ns(CLOCK_MONOTONIC);
	snapshot->public.realtime = clock_ns(CLOCK_REALTIME);
	snprintf(snapshot->epoch, sizeof(snapshot->epoch), "%s", boot ?: "");
	err = add_packages(&walk) ?: add_events(&walk, selection) ?: aet_group_list(aet, &paths);
	for (size_t i = 0; err >= 0 && paths[i]; i++) {
		if (is_selected(paths[i], selection))
			err = add_group(&walk, paths[i]);
	}
	err = err < 0 ? err : snapshot_finish(snapshot);
	for (size_t i = 0; !err && i < snapshot->public.nr_groups; i++)
		subtract_from_parent(snapshot, &snapshot->groups[i]);
	return err;
}
