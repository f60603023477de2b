// SPDX-License-Identifier: MIT
/* Building a snapshot from either source, and finding things in it. */
#include "snapshot.h"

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

struct reading *snapshot_add_row(struct snapshot *snapshot, const struct aet_group *group,
				 int package)
{
	struct group *row = try_append(&snapshot->groups, &snapshot->public.nr_groups, sizeof(*row));
	struct reading *reading;

	if (!row)
		return NULL;
	row->public = *group;
	row->public.exists = group->id != AET_REMOVED_ID && !group->removed;
	row->public.path = strdup(group->path);
	reading = try_append(&row->readings, &row->nr_readings, sizeof(*reading));
	if (!row->public.path || !reading)
		return NULL;
	reading->package = package;
	reading->counts = calloc(snapshot->public.nr_events ?: 1, sizeof(*reading->counts));
	return reading->counts ? reading : NULL;
}

static int compare_ids(const void *left, const void *right)
{
	const struct aet_group *a = left, *b = right;

	return (a->id > b->id) - (a->id < b->id);
}

static int compare_rows(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return compare_ids(a, b) ?: a->readings->package - b->readings->package;
}

static int add_package(struct snapshot *snapshot, int package)
{
	size_t at = 0, *count = &snapshot->public.nr_packages;
	int *packages = snapshot->packages;

	while (at < *count && packages[at] < package)
		at++;
	if (at < *count && packages[at] == package)
		return 0;
	if (*count == AET_MAX_PACKAGES)
		return fail(EPROTO, "there are more than %d packages; update aet",
			    AET_MAX_PACKAGES);
	memmove(packages + at + 1, packages + at, ((*count)++ - at) * sizeof(int));
	packages[at] = package;
	return 0;
}

static void empty_group(const struct snapshot *snapshot, struct group *group)
{
	if (!snapshot->bytes) {
		while (group->nr_readings)
			free(group->readings[--group->nr_readings].counts);
		free(group->readings);
		free((char *)group->public.path);
	}
	*group = (struct group){};
}

static void drop_empty_groups(struct snapshot *snapshot)
{
	size_t kept = 0;

	for (size_t i = 0; i < snapshot->public.nr_groups; i++) {
		if (snapshot->groups[i].readings)
			snapshot->groups[kept++] = snapshot->groups[i];
	}
	snapshot->public.nr_groups = kept;
}

static int merge_rows(struct snapshot *snapshot)
{
	struct group *group = snapshot->groups;
	struct reading *reading;

	for (size_t i = 1; i < snapshot->public.nr_groups; i++) {
		struct group *row = &snapshot->groups[i];

		if (row->public.id != group->public.id) {
			group = row;
			continue;
		}
		reading = try_append(&group->readings, &group->nr_readings, sizeof(*reading));
		if (!reading)
			return no_memory();
		*reading = row->readings[--row->nr_readings];
		empty_group(snapshot, row);
	}
	drop_empty_groups(snapshot);
	return 0;
}

int snapshot_finish(struct snapshot *snapshot)
{
	struct group *rows = snapshot->groups;

	if (!rows)
		return 0;
	qsort(rows, snapshot->public.nr_groups, sizeof(*rows), compare_rows);
	for (size_t i = 0; i < snapshot->public.nr_groups; i++) {
		if (i && !compare_rows(&rows[i - 1], &rows[i]))
			return fail(EPROTO, "the snapshot repeats a row of %s; report this",
				    rows[i].public.path);
		if (add_package(snapshot, rows[i].readings->package))
			return -EPROTO;
	}
	return merge_rows(snapshot);
}

/* For groups that are merged already. Unless some were removed, they are in order too. */
void snapshot_sort(struct snapshot *snapshot)
{
	struct group *groups = snapshot->groups;
	size_t count = snapshot->public.nr_groups, sorted = 1;

	while (sorted < count && compare_ids(&groups[sorted - 1], &groups[sorted]) < 0)
		sorted++;
	if (sorted < count)
		qsort(groups, count, sizeof(*groups), compare_ids);
}

bool selection_has_event(const struct selection *selection, const char *name)
{
	for (const char *const *event = selection->events; event && *event; event++) {
		if (!strcmp(*event, name))
			return true;
	}
	return !selection->events;
}

int snapshot_hand_over(struct snapshot *snapshot, int err, struct aet_snapshot **result)
{
	*result = err ? NULL : &snapshot->public;
	if (err && snapshot)
		aet_snapshot_free(&snapshot->public);
	return err;
}

int snapshot_read(const struct aet *aet, const struct selection *selection,
		  struct aet_snapshot **result)
{
	struct snapshot *snapshot = snapshot_new();
	int err = snapshot ? aet->source->read(aet, selection, snapshot) : no_memory();

	return snapshot_hand_over(snapshot, err, result);
}

static void flag_stale(struct snapshot *snapshot, int package)
{
	for (size_t i = 0; i < snapshot->public.nr_groups; i++) {
		struct reading *reading = group_reading(&snapshot->groups[i], package);

		if (reading && snapshot->groups[i].public.exists)
			reading->flags |= AET_STALE;
	}
}

int aet_snapshot_read_events(const struct aet *aet, const char *const *events,
			     struct aet_snapshot **result)
{
	struct selection selection = { .events = events, .all_groups = true };
	int err = snapshot_read(aet, &selection, result);
	const struct aet_region *region;
	struct snapshot *snapshot;

	if (err)
		return err;
	snapshot = private(*result);
	err = aet_regions_read(&snapshot->regions);
	snapshot->public.regions = snapshot->regions;
	for (size_t i = 0; !err && (region = aet_regions_get(snapshot->regions, i)); i++) {
		if (!strcmp(region->state, "stalled"))
			flag_stale(snapshot, region->package);
	}
	return snapshot_hand_over(snapshot, err, result);
}

int aet_snapshot_read(const struct aet *aet, struct aet_snapshot **result)
{
	return aet_snapshot_read_events(aet, NULL, result);
}

void aet_snapshot_free(struct aet_snapshot *public)
{
	struct snapshot *snapshot = public ? private(public) : NULL;

	if (!snapshot)
		return;
	for (size_t i = 0; i < public->nr_groups; i++)
		empty_group(snapshot, &snapshot->groups[i]);
	free(snapshot->groups);
	free(snapshot->readings);
	free(snapshot->bytes);
	free(snapshot->repayments);
	aet_regions_free(snapshot->regions);
	free(snapshot);
}

static void move_counts(const struct snapshot *snapshot, struct reading *to, struct reading *from,
			const __u64 *counts)
{
	if (!to || !from)
		return;
	for (size_t i = 0; i < snapshot->public.nr_events; i++) {
		to->counts[i] += counts[i];
		from->counts[i] -= counts[i];
	}
	to->flags |= from->flags;
}

/* A lender has no lender itself, and is listed as long as those that it is billed for. */
void aet_snapshot_bill_lenders(struct aet_snapshot *public)
{
	struct snapshot *snapshot = private(public);
	struct group *removed = snapshot_group(snapshot, AET_REMOVED_ID), *lender;

	for (; snapshot->nr_repayments; snapshot->nr_repayments--) {
		const struct repayment *paid = &snapshot->repayments[snapshot->nr_repayments - 1];

		lender = snapshot_group(snapshot, paid->lender);
		move_counts(snapshot, group_reading(lender, paid->package),
			    group_reading(removed, paid->package), paid->counts);
	}
	/* Newest first: a lender is older than its borrowers, so no search meets a gap. */
	for (size_t i = public->nr_groups; i--;) {
		struct group *group = &snapshot->groups[i];
		struct aet_group key = { .id = group->public.lender };

		lender = key.id ? bsearch(&key, snapshot->groups, i, sizeof(*group), compare_ids) :
				  NULL;
		if (!lender)
			continue;
		for (struct reading *from = group->readings;
		     from < group->readings + group->nr_readings; from++)
			move_counts(snapshot, group_reading(lender, from->package), from,
				    from->counts);
		empty_group(snapshot, group);
	}
	drop_empty_groups(snapshot);
}

struct group *snapshot_group(const struct snapshot *snapshot, __u64 id)
{
	struct aet_group key = { .id = id };

	if (!snapshot->groups)
		return NULL;
	return bsearch(&key, snapshot->groups, snapshot->public.nr_groups, sizeof(struct group),
		       compare_ids);
}

struct reading *group_reading(const struct group *group, int package)
{
	for (size_t i = 0; group && i < group->nr_readings; i++) {
		if (group->readings[i].package == package)
			return &group->readings[i];
	}
	return NULL;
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
