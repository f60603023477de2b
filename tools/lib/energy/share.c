// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <unistd.h>

#include "share.h"

bool apportion(__u64 total, const __u64 *weights, __u64 *parts, size_t count)
{
	__uint128_t all = 0, so_far = 0;
	__u64 given = 0;

	for (size_t i = 0; i < count; i++)
		all += weights[i];
	/* Rounding the running sum loses nothing. */
	for (size_t i = 0; i < count; i++) {
		so_far += weights[i];
		parts[i] = all ? (__u64)(so_far * total / all) - given : 0;
		given += parts[i];
	}
	return all;
}

__u64 share_of_idle(const struct mark *before, const struct mark *after, int package, __u64 energy)
{
	__u64 tick = NSEC_PER_SEC / sysconf(_SC_CLK_TCK);
	__uint128_t busy = 0, time = 0;

	for (size_t i = 0; i < after->nr_counters; i++) {
		const struct counter *end = &after->counters[i], *start;

		if (!counter_is(end, COUNTER_BUSY_TIME, package))
			continue;
		time += after->uptime - before->uptime;
		start = mark_find(before, end->kind, end->package, end->id);
		if (start && end->at.value > start->at.value)
			busy += (end->at.value - start->at.value) * tick;
	}
	return time ? energy * (time - MIN(busy, time)) / time : 0;
}

static bool is_idle(const struct step *step, const struct step_row *row)
{
	return row->account->id == AET_ROOT_ID && step->followed;
}

bool share_package(struct step *step, size_t index, __u64 energy)
{
	__u64 *parts __free(malloc) = xcalloc(step->accounts->count, sizeof(*parts));
	size_t count = step->accounts->count;

	for (size_t i = 0; i < count; i++) {
		if (!is_idle(step, &step->rows[i]))
			parts[i] = step->rows[i].cores[index].value;
	}
	if (!apportion(energy, parts, parts, count))
		return false;
	for (size_t i = 0; i < count; i++)
		step->rows[i].energy.package += parts[i];
	return true;
}

/* Whether its group has counted next to nothing for others, though it came to it in this step. */
static bool fills_group(const struct step *step, const struct step_row *row,
			const struct mark *before, const struct mark *after)
{
	const struct aet_event *event = &step->accounts->snapshot->events[step->accounts->event];
	__u64 id = row->account->group->id;
	const struct counter *start = mark_find(before, COUNTER_GROUP_CORE, 0, id);
	const struct counter *end = mark_find(after, COUNTER_GROUP_CORE, 0, id);

	return end && row->energy.core - row->energy.core_estimated >=
	       0.99 * MICRO * aet_event_value(event, end->at.value - (start ? start->at.value : 0));
}

/* NAN if it is not known, as for one that has shared its group with others in this step. */
static double traffic_of(const struct step *step, const struct step_row *row,
			 const struct mark *before, const struct mark *after)
{
	int package = step->accounts->snapshot->packages[0];
	const struct account *account = row->account;
	const struct counter *start, *end;
	bool is_new;

	if (!account->group ||
	    (account->group_since > before->uptime && !fills_group(step, row, before, after)))
		return NAN;
	start = mark_find(before, COUNTER_TRAFFIC, 0, account->group->id);
	end = mark_find(after, COUNTER_TRAFFIC, 0, account->group->id);
	is_new = account->group_since ? account->group->created > before->realtime :
					!mark_find(before, COUNTER_CORE, package, account->id);
	if (!end || (!start && !is_new) || (start && end->at.value < start->at.value))
		return NAN;
	return end->at.value - (start ? start->at.value : 0);
}

void share_dram(struct step *step, const struct mark *before, const struct mark *after,
		__u64 energy)
{
	__u64 idle = share_of_idle(before, after, EVERY_PACKAGE, energy);
	size_t count = step->accounts->count;
	double bytes = 0, core = 0;

	double *traffic __free(malloc) = xcalloc(count, sizeof(*traffic));
	__u64 *parts __free(malloc) = xcalloc(count, sizeof(*parts));

	for (size_t i = 0; i < count; i++) {
		const struct step_row *row = &step->rows[i];

		if (!row->energy.core || is_idle(step, row))
			continue;
		parts[i] = row->energy.core;
		traffic[i] = traffic_of(step, row, before, after);
		bytes += isnan(traffic[i]) ? 0 : traffic[i];
		core += isnan(traffic[i]) ? 0 : row->energy.core;
	}
	/* Unknown traffic is taken to be as much for each joule as the others' is. */
	for (size_t i = 0; bytes && i < count; i++)
		parts[i] = fmin(isnan(traffic[i]) ? parts[i] * bytes / core : traffic[i], 0x1p56);
	step->idle.dram += apportion(energy - idle, parts, parts, count) ? idle : energy;
	for (size_t i = 0; i < count; i++)
		step->rows[i].energy.dram = parts[i];
}
