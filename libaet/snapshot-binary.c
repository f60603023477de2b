// SPDX-License-Identifier: MIT
/* The binary form of aetfs's snapshot file. Paths and counts stay where they were read. */
#include "kernel/uapi/aet_counts.h"
#include "snapshot.h"

struct cursor {
	char *at, *end;
};

/* NULL if there is less left. */
static void *take(struct cursor *cursor, size_t size)
{
	if (size > (size_t)(cursor->end - cursor->at))
		return NULL;
	cursor->at += size;
	return cursor->at - size;
}

static int malformed(void)
{
	return fail(EPROTO, "the snapshot is damaged; use aet and the module of one release");
}

static int unpack_machine(struct snapshot *snapshot, const struct aet_counts_head *head,
			  struct cursor *cursor)
{
	struct aet_counts_event *events = take(cursor, head->nr_events * sizeof(*events));
	struct aet_counts_package *packages = take(cursor, head->nr_packages * sizeof(*packages));
	int err = 0;

	if (!events || !packages || !head->nr_packages || head->nr_packages > AET_MAX_PACKAGES)
		return malformed();
	snapshot->public.totals = true;
	snapshot->public.time = head->time;
	snapshot->public.realtime = head->realtime;
	snprintf(snapshot->epoch, sizeof(snapshot->epoch), "%016llx", head->epoch);
	snapshot->public.nr_packages = head->nr_packages;
	for (size_t i = 0; i < head->nr_packages; i++) {
		snapshot->packages[i] = packages[i].id;
		snapshot->losses[i] = packages[i].losses;
	}
	for (size_t i = 0; !err && i < head->nr_events; i++)
		err = snapshot_add_event(snapshot, events[i].name, events[i].unit,
					 events[i].fraction_bits);
	return err;
}

static int unpack_repayments(struct snapshot *snapshot, __u64 lender, struct cursor *cursor)
{
	size_t size = snapshot->public.nr_events * sizeof(__u64);

	for (size_t i = 0; i < snapshot->public.nr_packages; i++) {
		__u64 *counts = take(cursor, size);
		struct repayment *paid;

		if (!counts)
			return malformed();
		paid = try_append(&snapshot->repayments, &snapshot->nr_repayments, sizeof(*paid));
		if (!paid)
			return no_memory();
		paid->lender = lender;
		paid->package = snapshot->packages[i];
		memcpy(paid->counts, counts, size);
	}
	return 0;
}

/* @group has its room for readings. */
static int unpack_group(struct snapshot *snapshot, struct group *group, struct cursor *cursor)
{
	struct aet_counts_group *from = take(cursor, sizeof(*from));
	char *path = from && from->path_size ? take(cursor, from->path_size) : NULL;

	if (!path || path[from->path_size - 1])
		return malformed();
	group->public = (struct aet_group){
		.id = from->id, .parent = from->parent, .lender = from->lender,
		.kind = !from->id ? AET_GROUP_REMOVED :
			from->parent ? AET_GROUP_MONITOR : AET_GROUP_CONTROL,
		.rmid = from->rmid, .exists = from->id && !from->removed,
		.created = from->created, .removed = from->removed, .path = path,
	};
	for (size_t i = 0; i < snapshot->public.nr_packages; i++) {
		struct aet_counts_row *row =
			take(cursor, sizeof(*row) + snapshot->public.nr_events * sizeof(__u64));

		if (!row)
			return malformed();
		group->readings[group->nr_readings++] = (struct reading){
			snapshot->packages[i], row->flags & (2 * AET_FORCED - 1), row->available,
			row->counts
		};
	}
	return from->has_lent ? unpack_repayments(snapshot, from->id, cursor) : 0;
}

int snapshot_unpack(struct snapshot *snapshot, void *bytes, size_t size)
{
	struct cursor cursor = { bytes, (char *)bytes + size };
	struct aet_counts_head *head = take(&cursor, sizeof(*head));
	int err;

	snapshot->bytes = bytes;
	if (!head || !head->nr_groups || head->nr_groups > size)
		return malformed();
	err = unpack_machine(snapshot, head, &cursor);
	if (err)
		return err;
	snapshot->groups = calloc(head->nr_groups, sizeof(*snapshot->groups));
	snapshot->readings = reallocarray(NULL, head->nr_groups,
					  head->nr_packages * sizeof(*snapshot->readings));
	if (!snapshot->groups || !snapshot->readings)
		return no_memory();
	snapshot->public.nr_groups = head->nr_groups;
	for (size_t i = 0; !err && i < head->nr_groups; i++) {
		/* The last has id 0, and belongs in front. */
		struct group *group = &snapshot->groups[(i + 1) % head->nr_groups];

		group->readings = &snapshot->readings[i * head->nr_packages];
		err = unpack_group(snapshot, group, &cursor);
	}
	snapshot_sort(snapshot);
	return err;
}
