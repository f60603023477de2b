// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <sys/param.h>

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

static __u64 ticks(const struct mark *before, const struct mark *after, enum counter_kind kind,
		   int package)
{
	__u64 sum = 0;

	for (size_t i = 0; i < after->nr_counters; i++) {
		const struct counter *end = &after->counters[i], *start;

		if (end->kind != kind || (package != EVERY_PACKAGE && package != end->package))
			continue;
		start = mark_find(before, kind, end->package, 0);
		/* It falls when a CPU goes offline. */
		if (start && end->at.value > start->at.value)
			sum += end->at.value - start->at.value;
	}
	return sum;
}

/* Returns the idle share: by the CPUs' idle time, or all of it if no group has a weight. */
static __u64 share(const struct mark *before, const struct mark *after, int package, __u64 energy,
		   __u64 *weights, size_t count)
{
	__u64 time = ticks(before, after, COUNTER_TIME, package);
	__u64 idle_time = MIN(ticks(before, after, COUNTER_IDLE_TIME, package), time);
	__u64 idle = time ? (__uint128_t)energy * idle_time / time : 0;

	return apportion(energy - idle, weights, weights, count) ? idle : energy;
}

static bool is_idle(const struct step_row *row, const struct mark *before, const struct mark *after)
{
	return row->account->id == AET_ROOT_ID && before->following && after->following;
}

void share_package(struct step *step, const struct mark *before, const struct mark *after,
		   size_t index, __u64 rest)
{
	__u64 *parts __free(malloc) = xcalloc(step->accounts->count, sizeof(*parts));
	int package = step->accounts->snapshot->packages[index];
	size_t count = step->accounts->count;

	for (size_t i = 0; i < count; i++) {
		if (!is_idle(&step->rows[i], before, after))
			parts[i] = step->rows[i].cores[index].value;
	}
	step->idle.package += share(before, after, package, rest, parts, count);
	for (size_t i = 0; i < count; i++)
		step->rows[i].energy.package += parts[i];
}

/* NAN if it is not known, as for a group that has been removed. */
static double traffic_of(const struct step *step, const struct account *account,
			 const struct mark *before, const struct mark *after)
{
	const struct counter *start = mark_find(before, COUNTER_TRAFFIC, 0, account->id);
	const struct counter *end = mark_find(after, COUNTER_TRAFFIC, 0, account->id);
	int package = step->accounts->snapshot->packages[0];
	bool is_new = !mark_find(before, COUNTER_CORE, package, account->id);

	if (!end || (!start && !is_new) || (start && end->at.value < start->at.value))
		return NAN;
	return end->at.value - (start ? start->at.value : 0);
}

void share_dram(struct step *step, const struct mark *before, const struct mark *after,
		__u64 energy)
{
	size_t count = step->accounts->count;
	double bytes = 0, core = 0;

	double *traffic __free(malloc) = xcalloc(count, sizeof(*traffic));
	__u64 *parts __free(malloc) = xcalloc(count, sizeof(*parts));

	for (size_t i = 0; i < count; i++) {
		const struct step_row *row = &step->rows[i];

		if (!row->energy.core || is_idle(row, before, after))
			continue;
		parts[i] = row->energy.core;
		traffic[i] = traffic_of(step, row->account, before, after);
		bytes += isnan(traffic[i]) ? 0 : traffic[i];
		core += isnan(traffic[i]) ? 0 : row->energy.core;
	}
	/* Unknown traffic is taken to be as much for each joule as the others' is. */
	for (size_t i = 0; bytes && i < count; i++)
		parts[i] = fmin(isnan(traffic[i]) ? parts[i] * bytes / core : traffic[i], 0x1p56);
	step->idle.dram += share(before, after, EVERY_PACKAGE, energy, parts, count);
	for (size_t i = 0; i < count; i++)
		step->rows[i].energy.dram = parts[i];
}
