// SPDX-License-Identifier: MIT
#include "kernel/uapi/aet_counts.h"
#include "snapshot-binary.h"

/* Those that the module sets. It may gain others. */
#define KNOWN_FLAGS (AET_HELD | AET_RESTARTED | AET_DATA_LOSS | AET_UNMEASURED | AET_FORCED)

struct cursor {
	const char *at;
	size_t left;
};

/* Where the next @size bytes are, or NULL if there are fewer. */
static const char *skip(struct cursor *cursor, size_t size)
{
	if (size > cursor->left)
		return NULL;
	cursor->at += size;
	cursor->left -= size;
	return cursor->at - size;
}

/* A copy, so that nothing depends on alignment. */
static bool take(struct cursor *cursor, void *to, size_t size)
{
	const char *from = skip(cursor, size);

	if (from)
		memcpy(to, from, size);
	return from;
}

static int malformed(const char *what)
{
	return fail(EPROTO, "the snapshot has a bad %s; use aet and the module of one release",
		    what);
}

static int unpack_event(struct snapshot *snapshot, struct cursor *cursor)
{
	struct aet_counts_event event;

	if (!take(cursor, &event, sizeof(event)) || !memchr(event.name, 0, sizeof(event.name)) ||
	    !memchr(event.unit, 0, sizeof(event.unit)))
		return malformed("event");
	return snapshot_add_event(snapshot, event.name, event.unit, event.fraction_bits);
}

/* @ids gets them in the order of each group's rows. */
static int unpack_packages(struct snapshot *snapshot, size_t count, int *ids, struct cursor *cursor)
{
	struct aet_counts_package packages[AET_MAX_PACKAGES];

	if (!count || count > AET_MAX_PACKAGES ||
	    !take(cursor, packages, count * sizeof(*packages)))
		return malformed("list of packages");
	for (size_t i = 0; i < count; i++) {
		if (snapshot_add_package(snapshot, packages[i].id) ||
		    snapshot->public.nr_packages != i + 1)
			return malformed("package");
		ids[i] = packages[i].id;
	}
	for (size_t i = 0; i < count; i++)
		snapshot->losses[snapshot_find_package(&snapshot->public, ids[i])] =
			packages[i].losses;
	return 0;
}

static bool unpack_row(struct reading *reading, size_t nr_events, struct cursor *cursor)
{
	struct aet_counts_row row;

	if (!take(cursor, &row, sizeof(row)))
		return false;
	reading->flags = row.flags & KNOWN_FLAGS;
	reading->available = row.available & ((1ULL << nr_events) - 1);
	return take(cursor, reading->counts, nr_events * sizeof(*reading->counts));
}

static int unpack_group(struct snapshot *snapshot, const int *packages, struct cursor *cursor)
{
	size_t nr_events = snapshot->public.nr_events;
	struct aet_counts_group from;
	const struct group *group;
	const char *path;
	int err = 0;

	if (!take(cursor, &from, sizeof(from)))
		return malformed("group");
	path = skip(cursor, from.path_size);
	if (!path || from.path_size % sizeof(__u64) ||
	    !memchr(path, 0, MIN(from.path_size, AET_PATH_SIZE)))
		return malformed("path");
	group = snapshot_add_group(snapshot, &(struct aet_group){
		.id = from.id, .parent = from.parent, .lender = from.lender,
		.kind = from.id == AET_REMOVED_ID ? AET_GROUP_REMOVED :
			from.parent ? AET_GROUP_MONITOR : AET_GROUP_CONTROL,
		.rmid = MAX(from.rmid, -1), .created = from.created, .removed = from.removed,
		.path = path,
	});
	if (!group)
		return no_memory();
	for (size_t i = 0; i < snapshot->public.nr_packages; i++) {
		if (!unpack_row(group_reading(group, packages[i]), nr_events, cursor))
			return malformed("row");
	}
	for (size_t i = 0; !err && from.has_lent && i < snapshot->public.nr_packages; i++) {
		const void *counts = skip(cursor, nr_events * sizeof(__u64));

		err = counts ? snapshot_add_repayment(snapshot, from.id, packages[i], counts) :
			       malformed("repayment");
	}
	return err;
}

int snapshot_unpack(struct snapshot *snapshot, const void *bytes, size_t size)
{
	struct cursor cursor = { bytes, size };
	int packages[AET_MAX_PACKAGES], err = 0;
	struct aet_counts_head head;

	if (!take(&cursor, &head, sizeof(head)) || !head.nr_groups)
		return malformed("head");
	snapshot->public.totals = true;
	snapshot->public.time = head.time;
	snapshot->public.realtime = head.realtime;
	snprintf(snapshot->epoch, sizeof(snapshot->epoch), "%016llx", head.epoch);
	for (size_t i = 0; !err && i < head.nr_events; i++)
		err = unpack_event(snapshot, &cursor);
	err = err ?: unpack_packages(snapshot, head.nr_packages, packages, &cursor);
	for (size_t i = 0; !err && i < head.nr_groups; i++)
		err = unpack_group(snapshot, packages, &cursor);
	return err ?: snapshot_finish(snapshot);
}
