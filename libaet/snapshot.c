// SPDX-License-Identifier: MIT
#include "snapshot.h"

#define MAX_FRACTION_BITS 27
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static struct snapshot *private(const struct aet_snapshot *snapshot)
{
	return container_of(snapshot, struct snapshot, public);
}

const char *aet_group_kind_name(enum aet_group_kind kind)
{
	static const char *const names[] = { "control", "monitor", "removed" };

	return kind < ARRAY_SIZE(names) ? names[kind] : NULL;
}

struct snapshot *snapshot_new(void)
{
	static const struct aet_regions no_regions;
	struct snapshot *snapshot = calloc(1, sizeof(*snapshot));

	if (snapshot)
		snapshot->public = (struct aet_snapshot){
			.epoch = snapshot->epoch, .events = snapshot->events,
			.packages = snapshot->packages, .regions = &no_regions,
		};
	return snapshot;
}

static bool is_word(const char *text)
{
	size_t length = strspn(text, LETTERS "0123456789_");

	return length && length < AET_WORD_SIZE && !text[length];
}

int snapshot_add_event(struct snapshot *snapshot, const char *name, const char *unit,
		       __u64 fraction_bits)
{
	struct aet_event *event = &snapshot->events[snapshot->public.nr_events];

	if (snapshot->public.nr_events == AET_MAX_EVENTS)
		return fail(EPROTO, "there are more than %d events; update aet", AET_MAX_EVENTS);
	if (!is_word(name) || !is_word(unit) || fraction_bits > MAX_FRACTION_BITS ||
	    aet_snapshot_find_event(&snapshot->public, name) >= 0)
		return fail(EPROTO, "event '%s' is malformed or repeated; update aet", name);
	snprintf(event->name, sizeof(event->name), "%s", name);
	snprintf(event->unit, sizeof(event->unit), "%s", unit);
	event->fraction_bits = fraction_bits;
	snapshot->public.nr_events++;
	return 0;
}

int snapshot_add_package(struct snapshot *snapshot, __u64 id)
{
	size_t at = 0, *count = &snapshot->public.nr_packages;
	int *packages = snapshot->packages;

	if (id > INT_MAX)
		return fail(EPROTO, "package %llu has too high a number; update aet", id);
	while (at < *count && packages[at] < (int)id)
		at++;
	if (at < *count && packages[at] == (int)id)
		return 0;
	if (*count == AET_MAX_PACKAGES)
		return fail(EPROTO, "there are more than %d packages; update aet",
			    AET_MAX_PACKAGES);
	memmove(packages + at + 1, packages + at, (*count - at) * sizeof(*packages));
	packages[at] = id;
	++*count;
	return 0;
}

static size_t reading_size(const struct snapshot *snapshot)
{
	return sizeof(struct reading) + snapshot->public.nr_events * sizeof(__u64);
}

struct group *snapshot_add_group(struct snapshot *snapshot, const struct aet_group *group)
{
	size_t size = snapshot->public.nr_packages * reading_size(snapshot);
	struct group *new;

	new = try_append(&snapshot->groups, &snapshot->public.nr_groups, sizeof(*new));
	if (!new)
		return NULL;
	*new = (struct group){ *group, snapshot, calloc(1, size + strlen(group->path) + 1) };
	if (!new->storage)
		return NULL;
	new->public.path = strcpy(new->storage + size, group->path);
	new->public.exists = group->id != AET_REMOVED_ID && !group->removed;
	return new;
}

int snapshot_add_repayment(struct snapshot *snapshot, __u64 lender, int package,
			   const void *counts)
{
	struct repayment *paid =
		try_append(&snapshot->repayments, &snapshot->nr_repayments, sizeof(*paid));

	if (!paid)
		return no_memory();
	paid->lender = lender;
	paid->package = package;
	memcpy(paid->counts, counts, snapshot->public.nr_events * sizeof(*paid->counts));
	return 0;
}

static int compare_ids(const void *left, const void *right)
{
	const struct aet_group *a = left, *b = right;

	return COMPARE(a->id, b->id);
}

int snapshot_finish(struct snapshot *snapshot)
{
	struct group *groups = snapshot->groups;

	if (groups)
		qsort(groups, snapshot->public.nr_groups, sizeof(*groups), compare_ids);
	for (size_t i = 1; i < snapshot->public.nr_groups; i++) {
		if (groups[i - 1].public.id == groups[i].public.id)
			return fail(EPROTO, "the snapshot repeats a row of %s; report this",
				    groups[i].public.path);
	}
	return 0;
}

int snapshot_hand_over(struct snapshot *snapshot, int err, struct aet_snapshot **result)
{
	*result = err ? NULL : &snapshot->public;
	if (err && snapshot)
		aet_snapshot_free(&snapshot->public);
	return err;
}

void aet_snapshot_free(struct aet_snapshot *public)
{
	struct snapshot *snapshot = public ? private(public) : NULL;

	if (!snapshot)
		return;
	for (size_t i = 0; i < public->nr_groups; i++)
		free(snapshot->groups[i].storage);
	free(snapshot->groups);
	free(snapshot->repayments);
	aet_regions_free(snapshot->regions);
	free(snapshot);
}

struct group *snapshot_group(const struct snapshot *snapshot, __u64 id)
{
	struct aet_group key = { .id = id };

	if (!snapshot->groups)
		return NULL;
	return bsearch(&key, snapshot->groups, snapshot->public.nr_groups, sizeof(struct group),
		       compare_ids);
}

int snapshot_find_package(const struct aet_snapshot *snapshot, int package)
{
	for (size_t i = 0; i < snapshot->nr_packages; i++) {
		if (snapshot->packages[i] == package)
			return i;
	}
	return -1;
}

struct reading *group_reading(const struct group *group, int package)
{
	int at = group ? snapshot_find_package(&group->snapshot->public, package) : -1;

	return at < 0 ? NULL : (void *)(group->storage + at * reading_size(group->snapshot));
}

__u64 snapshot_losses(const struct aet_snapshot *snapshot, int package)
{
	int at = snapshot_find_package(snapshot, package);

	return at < 0 ? 0 : private(snapshot)->losses[at];
}

const struct aet_group *aet_snapshot_group(const struct aet_snapshot *snapshot, size_t index)
{
	return index < snapshot->nr_groups ? &private(snapshot)->groups[index].public : NULL;
}

const struct aet_group *aet_snapshot_find_id(const struct aet_snapshot *snapshot, __u64 id)
{
	const struct group *group = snapshot_group(private(snapshot), id);

	return group ? &group->public : NULL;
}

const struct aet_group *aet_snapshot_find_path(const struct aet_snapshot *snapshot,
					       const char *path)
{
	const struct aet_group *group;

	for (size_t i = 0; (group = aet_snapshot_group(snapshot, i)); i++) {
		if (group->exists && !strcmp(group->path, path))
			break;
	}
	return group;
}

int aet_snapshot_find_event(const struct aet_snapshot *snapshot, const char *name)
{
	for (size_t i = 0; i < snapshot->nr_events; i++) {
		if (!strcmp(snapshot->events[i].name, name))
			return i;
	}
	return -1;
}

struct aet_count aet_group_count(const struct aet_group *group, int package, int event)
{
	const struct reading *reading =
		group ? group_reading(container_of(group, struct group, public), package) : NULL;
	struct aet_count count = { .flags = reading ? reading->flags : 0 };

	count.known = reading && event >= 0 && event < AET_MAX_EVENTS &&
		      reading->available & BIT(event);
	if (count.known)
		count.value = reading->counts[event];
	return count;
}
