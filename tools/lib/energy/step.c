// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "activity.h"
#include "share.h"
#include "step.h"
#include "zones.h"

/* Above what any zone draws. They tell how long a counter takes to wrap. */
#define MAX_WATTS		2000
#define MAX_PLATFORM_WATTS	5000

struct stepper {
	struct step *step;
	const struct mark *before, *after;
	struct mark gained;	/* what the later mark is to have too */
	bool from_zero;		/* a count that has no mark is all new */
};

static __u64 to_microjoules(const struct accounts *accounts, __u64 count)
{
	return (__uint128_t)count * MICRO >>
	       accounts->snapshot->events[accounts->event].fraction_bits;
}

/* The counts of accounts that are no longer listed have gone to AET_REMOVED_ID. */
static __u64 folded(const struct stepper *stepper, int package)
{
	const struct mark *before = stepper->before;
	__u64 sum = 0;

	for (size_t i = 0; stepper->step->continues && i < before->nr_counters; i++) {
		const struct counter *old = &before->counters[i];

		if (old->kind == COUNTER_CORE && old->package == package &&
		    !accounts_find(stepper->step->accounts, old->id))
			sum += old->at.value;
	}
	return sum;
}

static struct aet_count step_core(struct stepper *stepper, struct step_row *row, int package)
{
	const struct accounts *accounts = stepper->step->accounts;
	const struct account *account = row->account;
	struct aet_count count = account_count(accounts, account, package), step;
	const struct counter *old = stepper->step->continues ?
		mark_find(stepper->before, COUNTER_CORE, package, account->id) : NULL;
	struct counter core = { .kind = COUNTER_CORE, .package = package, .id = account->id };

	if (old)
		core.at = old->at;
	else if (!stepper->from_zero)
		core.at.value = count.value;
	if (account->id == AET_REMOVED_ID)
		core.at.value += folded(stepper, package);
	/* There a control group's own count is a difference of two readings, and wavers. */
	if (!accounts->snapshot->totals && account->group->kind == AET_GROUP_CONTROL)
		count.value = MAX(count.value, core.at.value);
	step = aet_count_step(&core.at, count);
	row->flags |= count.flags;
	mark_add(&stepper->gained, core);
	/* From the positions, so that no rounding is lost from step to step. */
	step.value = to_microjoules(accounts, core.at.value) -
		     to_microjoules(accounts, core.at.value - step.value);
	return step;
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
		bool wrapped;
		__u64 used;

		if (end->kind != kind || (package != EVERY_PACKAGE && package != end->package))
			continue;
		start = mark_find(stepper->before, kind, end->package, end->id);
		if (!start || most > end->range)
			return false;
		wrapped = end->at.value < start->at.value;
		used = end->at.value - start->at.value + (wrapped ? end->range : 0);
		if (wrapped && used > most)
			return false;
		*sum += used;
		count++;
	}
	return count && count == count_zones(stepper->before, kind, package);
}

static void step_package(struct stepper *stepper, size_t index)
{
	struct step *step = stepper->step;
	int package = step->accounts->snapshot->packages[index];
	const struct counter *debt = mark_find(stepper->before, COUNTER_DEBT, package, 0);
	__u64 owed = debt ? debt->at.value : 0, zone;

	for (struct step_row *row = step->rows; row < step->rows + step->accounts->count; row++) {
		row->cores[index] = step_core(stepper, row, package);
		row->energy.core += row->cores[index].value;
		owed += row->cores[index].value;
	}
	if (!step_zones(stepper, COUNTER_PACKAGE, package, &zone))
		step->has_packages = false;
	else if (zone >= owed)
		share_package(step, stepper->before, stepper->after, index, zone - owed);
	else	/* Core counts have caught up, and the zone had that energy earlier. */
		mark_add(&stepper->gained, (struct counter){
			.kind = COUNTER_DEBT, .package = package, .at.value = owed - zone
		});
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
		step->wall = (start->at.value + end->at.value) / 2.0 * step->ns / NSEC_PER_SEC;
}

/* A new epoch's totals are from its mount, unless we have counted since then in another. */
static void find_start(struct stepper *stepper)
{
	const struct mark *before = stepper->before, *after = stepper->after;
	struct step *step = stepper->step;
	const struct account *root = accounts_find(step->accounts, AET_ROOT_ID);
	bool same_boot = !strcmp(before->boot, after->boot);

	step->continues = same_boot && !strcmp(before->epoch, after->epoch);
	stepper->from_zero = step->accounts->snapshot->totals && root &&
			     (step->continues || !same_boot || root->created > before->realtime);
	if (step->continues)
		step->ns = after->uptime - MIN(before->uptime, after->uptime);
	else if (stepper->from_zero)
		step->ns = MIN(after->realtime - MIN(root->created, after->realtime),
			       after->uptime);
}

struct step step_between(const struct mark *before, struct mark *after,
			 const struct accounts *accounts)
{
	const struct aet_snapshot *snapshot = accounts->snapshot;
	struct step step = { .accounts = accounts };
	struct stepper stepper = { .step = &step, .before = before, .after = after };
	struct aet_count *cores;

	/* The rows, and after them their counts, in one piece. */
	step.rows = xcalloc(accounts->count,
			    sizeof(*step.rows) + snapshot->nr_packages * sizeof(*cores));
	cores = (struct aet_count *)(step.rows + accounts->count);
	for (size_t i = 0; i < accounts->count; i++) {
		step.rows[i].account = &accounts->all[i];
		step.rows[i].cores = cores + i * snapshot->nr_packages;
	}
	mark_sort(after);
	find_start(&stepper);
	if (accounts->event < 0 || !snapshot->nr_packages)
		return step;
	step.has_zones = count_zones(after, COUNTER_PACKAGE, EVERY_PACKAGE);
	step.has_packages = true;
	for (size_t p = 0; p < snapshot->nr_packages; p++)
		step_package(&stepper, p);
	step_meters(&stepper);
	for (size_t i = 0; i < stepper.gained.nr_counters; i++)
		mark_add(after, stepper.gained.counters[i]);
	free_mark(&stepper.gained);
	mark_sort(after);
	return step;
}

struct step step_take(const struct aet *aet, struct mark *mark, const struct accounts *accounts,
		      bool shares)
{
	char *boot __free(malloc) = read_file("/proc/sys/kernel/random/boot_id");
	struct mark after = {
		.uptime = clock_ns(CLOCK_BOOTTIME), .realtime = clock_ns(CLOCK_REALTIME),
		.following = accounts->following,
	};
	struct step step;

	snprintf(after.boot, sizeof(after.boot), "%s", boot ?: "unknown");
	snprintf(after.epoch, sizeof(after.epoch), "%s", accounts->snapshot->epoch);
	if (shares)
		zones_read(&after);
	if (count_zones(&after, COUNTER_PACKAGE, EVERY_PACKAGE))
		activity_read_time(&after);
	if (count_zones(&after, COUNTER_DRAM, EVERY_PACKAGE))
		activity_read_traffic(aet, accounts, mark, &after);
	step = step_between(mark, &after, accounts);
	free_mark(mark);
	*mark = after;
	return step;
}

void free_step(struct step *step)
{
	free(step->rows);
}
