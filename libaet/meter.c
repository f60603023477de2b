// SPDX-License-Identifier: MIT
#include <x86intrin.h>

#include "aggregators.h"
#include "meter.h"
#include "snapshot-read.h"
#include "temporary.h"

/* A count that has not come back: see aet_snapshot_delta(). */
struct fall {
	__u64 id, depth;
	size_t package, event;
};

struct meter {
	struct aet_meter public;
	const struct aet *aet;
	struct aet_event events[AET_MAX_EVENTS];
	struct aet_topology topology;
	struct aet_count (*counts)[AET_MAX_EVENTS];	/* for each package */
	struct aet_snapshot *last;
	struct aggregators aggregators;
	__u64 born_ns, born_tsc;

	bool whole_machine;
	struct selection selection;
	struct fall *falls;
	size_t nr_falls;
};

static struct meter *private(const struct aet_meter *meter)
{
	return container_of(meter, struct meter, public);
}

static void flag_package(struct meter *meter, size_t package, enum aet_flag flag)
{
	for (size_t e = 0; e < meter->public.nr_events; e++)
		meter->counts[package][e].flags |= flag;
}

void meter_flag(struct aet_meter *meter, enum aet_flag flag)
{
	for (size_t p = 0; p < meter->topology->count; p++)
		flag_package(private(meter), p, flag);
}

double meter_tsc_per_ns(const struct aet_meter *meter)
{
	return (double)(__rdtsc() - private(meter)->born_tsc) /
	       (clock_ns(CLOCK_MONOTONIC) - private(meter)->born_ns);
}

static struct fall *find_fall(const struct meter *meter, __u64 id, size_t package, size_t event)
{
	for (struct fall *fall = meter->falls; fall && fall < meter->falls + meter->nr_falls;
	     fall++) {
		if (fall->id == id && fall->package == package && fall->event == event)
			return fall;
	}
	return NULL;
}

static int add_step(struct meter *meter, const struct aet_snapshot *now,
		    const struct aet_group *group, size_t package, size_t event)
{
	struct fall *fall = find_fall(meter, group->id, package, event);
	struct aet_count *sum = &meter->counts[package][event], step;
	__u64 depth = fall ? fall->depth : 0;

	step = aet_snapshot_delta(meter->last, now, group, meter->topology.packages[package].id,
				  meter->events[event].name, &depth);
	sum->value += step.value;
	sum->flags |= step.flags;
	/* What was removed can read zero while nothing else is known. */
	sum->known |= step.known && group->id != AET_REMOVED_ID;
	if (depth && !fall) {
		fall = try_append(&meter->falls, &meter->nr_falls, sizeof(*fall));
		if (!fall)
			return no_memory();
	}
	if (fall)
		*fall = (struct fall){ group->id, depth, package, event };
	return 0;
}

static bool is_counted(const struct meter *meter, const struct aet_snapshot *now,
		       const struct aet_group *group)
{
	if (meter->whole_machine)
		return group->exists || group->id == AET_REMOVED_ID;
	for (size_t i = 0; i < meter->selection.nr_ids; i++) {
		const struct aet_group *head = aet_snapshot_find_id(now, meter->selection.ids[i]);

		if (head && (group == head || group->parent == head->id ||
			     group->lender == head->id ||
			     (group->id > head->id &&
			      temporary_borrows_from(group->path, head->path))))
			return true;
	}
	return false;
}

bool aet_meter_has_group(const struct aet_meter *meter, const struct aet_snapshot *snapshot,
			 const struct aet_group *group)
{
	return private(meter)->whole_machine || is_counted(private(meter), snapshot, group);
}

/* Whether a group that exists in @one is counted there and not in @other, or has vanished. */
static bool some_strayed(const struct meter *meter, const struct aet_snapshot *one,
			 const struct aet_snapshot *other, bool may_be_absent)
{
	const struct aet_group *group, *same;

	for (size_t i = 0; (group = aet_snapshot_group(one, i)); i++) {
		if (!group->exists || !is_counted(meter, one, group))
			continue;
		same = aet_snapshot_find_id(other, group->id);
		if (same ? !meter->whole_machine && !is_counted(meter, other, same) :
			   !may_be_absent && !(meter->whole_machine && other->totals))
			return true;
	}
	return false;
}

static int add_steps(struct meter *meter, const struct aet_snapshot *now)
{
	const struct aet_group *group;
	int err = 0;

	for (size_t i = 0; i < meter->selection.nr_ids; i++) {
		group = aet_snapshot_find_id(now, meter->selection.ids[i]);
		if (!group || !group->exists || strcmp(now->epoch, meter->last->epoch))
			meter->public.lost_group = true;
	}
	if (some_strayed(meter, meter->last, now, false) ||
	    some_strayed(meter, now, meter->last, true))
		meter_flag(&meter->public, AET_UNMEASURED);
	for (size_t i = 0; (group = aet_snapshot_group(now, i)); i++) {
		if (!is_counted(meter, now, group))
			continue;
		for (size_t p = 0; p < meter->topology.count; p++) {
			for (size_t e = 0; !err && e < meter->public.nr_events; e++)
				err = add_step(meter, now, group, p, e);
		}
	}
	return err;
}

static void flag_faults(struct meter *meter, const struct aet_snapshot *now)
{
	for (size_t p = 0; p < meter->topology.count; p++) {
		int id = meter->topology.packages[p].id;

		if (snapshot_losses(now, id) != snapshot_losses(meter->last, id))
			flag_package(meter, p, AET_DATA_LOSS);
		if (aggregators_are_stale(&meter->aggregators, id))
			flag_package(meter, p, AET_STALE);
	}
}

static int identify(struct meter *meter, const char *path)
{
	const struct aet_group *group = aet_snapshot_find_path(meter->last, path);
	__u64 *id;

	if (!group)
		return fail(ENOENT, "group %s was removed as the measurement began; try again",
			    path);
	id = try_append(&meter->selection.ids, &meter->selection.nr_ids, sizeof(*id));
	if (!id)
		return no_memory();
	*id = group->id;
	return 0;
}

/* Find the ids of the groups that have just been added. After a failure the rest are dropped. */
static int identify_added(struct meter *meter)
{
	struct selection *selection = &meter->selection;
	int err = 0;

	while (!err && selection->nr_ids < selection->count)
		err = identify(meter, selection->paths[selection->nr_ids]);
	while (selection->count > selection->nr_ids)
		free(selection->paths[--selection->count]);
	return err;
}

static int step(struct meter *meter, bool awaited)
{
	bool first = !meter->selection.nr_ids && !meter->whole_machine;
	struct aet_snapshot *now;
	int err = snapshot_read(meter->aet, &meter->selection, &now);

	if (err)
		return err;
	if (!awaited)
		aggregators_check(&meter->aggregators, now->time - meter->last->time);
	err = add_steps(meter, now);
	flag_faults(meter, now);
	aet_snapshot_free(meter->last);
	meter->last = now;
	meter->public.time = now->time;
	if (first) {
		aet_meter_clear(&meter->public);
		meter->public.since = now->time;
	}
	return err ?: identify_added(meter);
}

int aet_meter_step(struct aet_meter *meter)
{
	return step(private(meter), false);
}

int aet_meter_settle(struct aet_meter *meter, bool vacated)
{
	aggregators_await(&private(meter)->aggregators, vacated);
	return step(private(meter), true);
}

size_t meter_find_event(const struct aet_meter *meter, const char *name)
{
	size_t event = 0;

	while (event < meter->nr_events && strcmp(meter->events[event].name, name))
		event++;
	return event;
}

struct aet_count aet_meter_count(const struct aet_meter *meter, size_t package, size_t event)
{
	if (package >= meter->topology->count || event >= meter->nr_events)
		return (struct aet_count){ .flags = AET_UNAVAILABLE };
	return private(meter)->counts[package][event];
}

bool aet_meter_has_fallen(const struct aet_meter *public, size_t package, size_t event)
{
	const struct meter *meter = private(public);

	for (size_t i = 0; i < meter->nr_falls; i++) {
		const struct fall *fall = &meter->falls[i];

		if (fall->depth && fall->package == package && fall->event == event)
			return true;
	}
	return false;
}

void aet_meter_clear(struct aet_meter *meter)
{
	memset(private(meter)->counts, 0, meter->topology->count * sizeof(*private(meter)->counts));
}

bool meter_has_path(const struct aet_meter *meter, const char *path)
{
	const struct selection *selection = &private(meter)->selection;

	for (size_t i = 0; i < selection->count; i++) {
		if (!strcmp(selection->paths[i], path))
			return true;
	}
	return false;
}

int meter_add_later(struct aet_meter *meter, const char *path)
{
	struct selection *selection = &private(meter)->selection;
	char *copy, **slot;

	if (meter_has_path(meter, path))
		return 0;
	copy = strdup(path);
	slot = copy ? try_append(&selection->paths, &selection->count, sizeof(*slot)) : NULL;
	if (!slot) {
		free(copy);
		return no_memory();
	}
	*slot = copy;
	return 0;
}

int aet_meter_add_group(struct aet_meter *meter, const char *path)
{
	int err;

	if (path)
		return meter_add_later(meter, path) ?: aet_meter_step(meter);
	private(meter)->selection.all_groups = true;
	err = aet_meter_step(meter);
	private(meter)->whole_machine |= !err;
	return err;
}

void meter_forget_groups(struct aet_meter *public)
{
	struct meter *meter = private(public);

	while (meter->selection.count)
		free(meter->selection.paths[--meter->selection.count]);
	meter->selection.nr_ids = 0;
	meter->nr_falls = 0;
	public->lost_group = false;
}

static int start(struct meter *meter)
{
	int err = snapshot_read(meter->aet, &meter->selection, &meter->last) ?:
		  aet_topology_read(meter->last, &meter->topology) ?:
		  aggregators_open(&meter->aggregators);

	if (err)
		return err;
	if (!meter->last->nr_events)
		return fail(ENODEV, "%s has no events; run 'aet doctor'", meter->aet->mount);
	meter->public.nr_events = meter->last->nr_events;
	memcpy(meter->events, meter->last->events, sizeof(meter->events));
	meter->counts = calloc(meter->topology.count ?: 1, sizeof(*meter->counts));
	return meter->counts ? 0 : no_memory();
}

int aet_meter_new(const struct aet *aet, struct aet_meter **result)
{
	struct meter *meter = calloc(1, sizeof(*meter));
	int err;

	*result = NULL;
	if (!meter)
		return no_memory();
	meter->aet = aet;
	meter->public.events = meter->events;
	meter->public.topology = &meter->topology;
	meter->born_ns = clock_ns(CLOCK_MONOTONIC);
	meter->born_tsc = __rdtsc();
	err = start(meter);
	if (err)
		aet_meter_free(&meter->public);
	else
		*result = &meter->public;
	return err;
}

void aet_meter_free(struct aet_meter *public)
{
	struct meter *meter = public ? private(public) : NULL;

	if (!meter)
		return;
	meter_forget_groups(public);
	aet_snapshot_free(meter->last);
	aggregators_close(&meter->aggregators);
	free(meter->counts);
	free(meter->selection.paths);
	free(meter->selection.ids);
	free(meter->falls);
	free(meter);
}
