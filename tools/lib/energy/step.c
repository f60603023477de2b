// SPDX-License-Identifier: GPL-2.0-only
/* What was used from one mark to the next. Each joule is in one step, or in none. */
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "lib/workload/workload.h"
#include "energy.h"

/* Above what any zone draws. They tell how long a counter takes to wrap. */
#define MAX_WATTS		2000
#define MAX_PLATFORM_WATTS	5000

struct stepper {
	struct step *step;
	const struct mark *before, *after;
	struct mark gained;	/* what the later mark is to have too */
	int event;
	bool from_zero;		/* a count that has no mark is all new */
};

static __u64 to_microjoules(const struct stepper *stepper, __u64 count)
{
	return (__uint128_t)count * MICRO >>
	       stepper->step->snapshot->events[stepper->event].fraction_bits;
}

/* The counts of groups that are no longer listed have gone to AET_REMOVED_ID. */
static __u64 folded(const struct stepper *stepper, int package)
{
	const struct mark *before = stepper->before;
	__u64 sum = 0;

	for (size_t i = 0; stepper->step->continues && i < before->nr_counters; i++) {
		const struct counter *old = &before->counters[i];

		if (old->kind == COUNTER_CORE && old->package == package &&
		    !aet_snapshot_find_id(stepper->step->snapshot, old->id))
			sum += old->value;
	}
	return sum;
}

/* A count that is unavailable, or has fallen, keeps its mark until it has caught up. */
static __u64 step_core(struct stepper *stepper, struct portion *portion, int package)
{
	const struct aet_group *group = portion->group;
	struct aet_count count = aet_group_count(group, package, stepper->event);
	const struct counter *old = stepper->step->continues ?
		mark_find(stepper->before, COUNTER_CORE, package, group->id) : NULL;
	__u64 start = old ? old->value : stepper->from_zero ? 0 : count.value, end;

	if (group->id == AET_REMOVED_ID)
		start += folded(stepper, package);
	end = MAX(start, count.value);
	portion->flags |= count.flags;
	mark_add(&stepper->gained, (struct counter){ COUNTER_CORE, package, group->id, end, 0 });
	return to_microjoules(stepper, end) - to_microjoules(stepper, start);
}

static size_t count_zones(const struct mark *mark, enum counter_kind kind, int package)
{
	size_t count = 0;

	for (size_t i = 0; i < mark->nr_counters; i++)
		count += mark->counters[i].kind == kind &&
			 (package == EVERY_PACKAGE || package == mark->counters[i].package);
	return count;
}

/* The sum of such zones. False unless both marks have the same, and no wrap is in doubt. */
static bool step_zones(const struct stepper *stepper, enum counter_kind kind, int package,
		       __u64 *sum)
{
	__u64 most = (stepper->step->ns / 1000 + MICRO) *
		     (kind == COUNTER_PLATFORM ? MAX_PLATFORM_WATTS : MAX_WATTS);
	size_t count = 0;

	*sum = 0;
	for (size_t i = 0; stepper->step->continues && i < stepper->after->nr_counters; i++) {
		const struct counter *end = &stepper->after->counters[i], *start;
		__u64 used;

		if (end->kind != kind || (package != EVERY_PACKAGE && package != end->package))
			continue;
		start = mark_find(stepper->before, kind, end->package, end->id);
		if (!start || most > end->range)
			return false;
		used = end->value - start->value + (end->value < start->value ? end->range : 0);
		if (end->value < start->value && used > most)
			return false;
		*sum += used;
		count++;
	}
	return count && count == count_zones(stepper->before, kind, package);
}

static void step_package(struct stepper *stepper, int package)
{
	const struct counter *debt = mark_find(stepper->before, COUNTER_DEBT, package, 0);
	struct step *step = stepper->step;
	__u64 owed = debt ? debt->value : 0, zone;

	__u64 *cores __free(malloc) = xcalloc(step->snapshot->nr_groups, sizeof(*cores));

	for (size_t i = 0; i < step->snapshot->nr_groups; i++) {
		cores[i] = step_core(stepper, &step->portions[i], package);
		step->portions[i].energy.core += cores[i];
		owed += cores[i];
	}
	if (!step_zones(stepper, COUNTER_PACKAGE, package, &zone))
		step->has_packages = false;
	else if (zone >= owed)
		share_package(step, stepper->before, stepper->after, package, zone - owed, cores);
	else	/* Core counts have caught up, and the zone had that energy earlier. */
		mark_add(&stepper->gained,
			 (struct counter){ COUNTER_DEBT, package, 0, owed - zone, 0 });
}

static void step_meters(const struct stepper *stepper)
{
	const struct counter *start = mark_find(stepper->before, COUNTER_WALL, 0, 0);
	const struct counter *end = mark_find(stepper->after, COUNTER_WALL, 0, 0);
	struct step *step = stepper->step;
	__u64 energy;

	step->has_dram = step_zones(stepper, COUNTER_DRAM, EVERY_PACKAGE, &energy);
	if (step->has_dram)
		share_dram(step, stepper->before, stepper->after, energy);
	step->has_platform = step_zones(stepper, COUNTER_PLATFORM, 0, &energy);
	step->platform = step->has_platform ? energy : 0;
	step->has_wall = step->continues && start && end && step->ns <= 2 * LONGEST_STEP_NS;
	if (step->has_wall)
		step->wall = (start->value + end->value) / 2.0 * step->ns / NSEC_PER_SEC;
}

/* A new epoch's totals are from its mount, unless we have counted since then in another. */
static void find_start(struct stepper *stepper)
{
	const struct mark *before = stepper->before, *after = stepper->after;
	struct step *step = stepper->step;
	const struct aet_group *root = aet_snapshot_find_id(step->snapshot, AET_ROOT_ID);
	bool same_boot = !strcmp(before->boot, after->boot);

	step->continues = same_boot && !strcmp(before->epoch, after->epoch);
	stepper->from_zero = step->snapshot->totals && root &&
			     (step->continues || !same_boot || root->created > before->realtime);
	if (step->continues)
		step->ns = after->uptime - MIN(before->uptime, after->uptime);
	else if (stepper->from_zero)
		step->ns = MIN(after->realtime - MIN(root->created, after->realtime),
			       after->uptime);
}

struct step step_between(const struct mark *before, struct mark *after,
			 const struct aet_snapshot *snapshot)
{
	struct step step = { .snapshot = snapshot };
	struct stepper stepper = { .step = &step, .before = before, .after = after };

	stepper.event = aet_snapshot_find_event(snapshot, AET_ENERGY_EVENT);
	step.portions = xcalloc(snapshot->nr_groups, sizeof(*step.portions));
	for (size_t i = 0; i < snapshot->nr_groups; i++)
		step.portions[i].group = aet_snapshot_group(snapshot, i);
	mark_sort(after);
	find_start(&stepper);
	if (stepper.event < 0 || !snapshot->nr_packages)
		return step;
	step.has_zones = count_zones(after, COUNTER_PACKAGE, EVERY_PACKAGE);
	step.has_packages = true;
	for (size_t p = 0; p < snapshot->nr_packages; p++)
		step_package(&stepper, snapshot->packages[p]);
	step_meters(&stepper);
	for (size_t i = 0; i < stepper.gained.nr_counters; i++)
		mark_add(after, stepper.gained.counters[i]);
	free_mark(&stepper.gained);
	mark_sort(after);
	return step;
}

/* A lender's traffic lacks its borrowers', so it has to be estimated. */
static void forget_lenders_traffic(struct mark *mark, const struct aet_snapshot *snapshot)
{
	const struct aet_group *group;

	mark_sort(mark);
	for (size_t i = 0; (group = aet_snapshot_group(snapshot, i)); i++) {
		struct counter *traffic = mark_find(mark, COUNTER_TRAFFIC, 0, group->lender);

		if (!traffic)
			continue;
		mark->nr_counters--;
		memmove(traffic, traffic + 1,
			(mark->counters + mark->nr_counters - traffic) * sizeof(*traffic));
	}
}

struct step step_take(const struct aet *aet, struct mark *mark, struct aet_snapshot *snapshot,
		      bool bill_lenders)
{
	char *boot __free(malloc) = read_file("/proc/sys/kernel/random/boot_id");
	struct mark after = {
		.uptime = clock_ns(CLOCK_BOOTTIME), .realtime = clock_ns(CLOCK_REALTIME),
		.following = follow_is_running(),
	};
	struct step step;

	snprintf(after.boot, sizeof(after.boot), "%s", boot ?: "unknown");
	snprintf(after.epoch, sizeof(after.epoch), "%s", snapshot->epoch);
	zones_read(&after);
	if (count_zones(&after, COUNTER_PACKAGE, EVERY_PACKAGE))
		activity_read_time(&after);
	if (count_zones(&after, COUNTER_DRAM, EVERY_PACKAGE))
		activity_read_traffic(aet, snapshot, mark, &after);
	if (bill_lenders) {
		forget_lenders_traffic(&after, snapshot);
		aet_snapshot_bill_lenders(snapshot);
	}
	step = step_between(mark, &after, snapshot);
	free_mark(mark);
	*mark = after;
	return step;
}

void free_step(struct step *step)
{
	free(step->portions);
}
