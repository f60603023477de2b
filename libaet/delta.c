// SPDX-License-Identifier: MIT
/* What a group counted between two snapshots, and how far that can be trusted. */
#include "error.h"

/* These stay set for a group's life; the others describe the moment. */
#define LASTING_FLAGS (AET_RESTARTED | AET_DATA_LOSS | AET_UNMEASURED)

/* One event on one package in one snapshot. */
struct column {
	const struct aet_snapshot *snapshot;
	int package, event;
};

static struct aet_count count_in(struct column column, const struct aet_group *group)
{
	return aet_group_count(group, column.package, column.event);
}

static __u64 inclusive_count(struct column column, __u64 id)
{
	const struct aet_group *group;
	__u64 sum = 0;

	for (size_t i = 0; (group = aet_snapshot_group(column.snapshot, i)); i++) {
		if (group->id == id || group->parent == id)
			sum += count_in(column, group).value;
	}
	return sum;
}

/*
 * Some removed groups have just gone, and some have been folded into AET_REMOVED_ID,
 * so only their sum can be compared.
 */
static struct aet_count removed_delta(struct column before, struct column after)
{
	const struct aet_group *group, *now;
	bool known = true;
	__u64 sum = 0;

	for (size_t i = 0; (group = aet_snapshot_group(after.snapshot, i)); i++) {
		if (!group->exists)
			sum += count_in(after, group).value;
	}
	for (size_t i = 0; (group = aet_snapshot_group(before.snapshot, i)); i++) {
		struct aet_count count = count_in(before, group);

		now = aet_snapshot_find_id(after.snapshot, group->id);
		if (now && now->exists)
			continue;
		known &= count.known || group->id != AET_REMOVED_ID;
		sum -= count.value;
	}
	known &= (__s64)sum >= 0;
	return (struct aet_count){ .value = known ? sum : 0, .known = known };
}

struct aet_count aet_count_step(struct aet_position *position, struct aet_count count)
{
	unsigned int flags = ((position->flags | count.flags) & ~LASTING_FLAGS) |
			     (count.flags & ~position->flags);
	__s64 step = count.value - position->value;

	if (!count.known) {
		/* It is the step in which the count comes back that is held. */
		position->flags = (position->flags & LASTING_FLAGS) | AET_HELD;
		flags = (flags & ~AET_HELD) | (count.flags & AET_HELD);
		return (struct aet_count){ .flags = flags | AET_UNAVAILABLE };
	}
	position->value = count.value;
	position->flags = count.flags;
	if (step < 0) {
		position->fallen -= step;
		return (struct aet_count){ .flags = flags | AET_RESTARTED };
	}
	if (position->fallen > (__u64)step) {
		flags |= AET_RESTARTED;
	} else if (position->fallen) {
		/* What is left over was used at any time since the fall. */
		step -= position->fallen;
		position->fallen = 0;
		flags |= AET_HELD;
	}
	return (struct aet_count){ .value = step, .flags = flags, .known = true };
}

struct aet_count aet_snapshot_delta(const struct aet_snapshot *before,
				    const struct aet_snapshot *after, const struct aet_group *group,
				    int package, const char *event, __u64 *fallen)
{
	struct column first = { before, package, aet_snapshot_find_event(before, event) };
	struct column second = { after, package, aet_snapshot_find_event(after, event) };
	const struct aet_group *earlier = aet_snapshot_find_id(before, group->id);
	struct aet_count start = count_in(first, earlier), end = count_in(second, group);
	struct aet_position position = { start.value, *fallen, start.flags };
	struct aet_count step;

	if (strcmp(before->epoch, after->epoch))
		end.known = false;
	else if (group->id == AET_REMOVED_ID)
		return removed_delta(first, second);
	/* A new group's totals start at zero; its raw counters start anywhere. */
	if (!start.known && (after->totals ? !!earlier : !earlier))
		end.known = false;
	/* Most likely the RMID had never run, and stood at zero. But we cannot be sure. */
	if (!start.known && !after->totals && end.known)
		position.flags |= AET_HELD;
	/* A walk reads a parent a moment after its children, so its own count wavers. */
	if (end.value < start.value && !after->totals && group->kind == AET_GROUP_CONTROL &&
	    inclusive_count(second, group->id) >= inclusive_count(first, group->id))
		end.value = start.value;
	step = aet_count_step(&position, end);
	*fallen = position.fallen;
	return step;
}
