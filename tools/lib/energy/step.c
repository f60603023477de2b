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
/* The cores can be so far ahead of their zone, since the two are not read at one moment. */
#define SKEW_MICROJOULES	(MICRO / 4)

#define FAILED_FLAGS \
	(AET_HELD | AET_RESTARTED | AET_DATA_LOSS | AET_UNMEASURED | AET_UNAVAILABLE | AET_STALE)

struct stepper {
	struct step *step;
	const struct mark *before, *after;
	/* What the later mark is to have too. The first two are many, and come in order. */
	struct mark cores, estimates, gained;
	size_t core_at, estimate_at;	/* in the earlier mark */
	bool from_zero;		/* a count that has no mark is all new */
};

/* The counts of accounts that are no longer listed have gone to AET_REMOVED_ID. */
static __u64 folded(const struct stepper *stepper, int package)
{
	const struct accounts *accounts = stepper->step->accounts;
	const struct mark *before = stepper->before;
	size_t at = 0;
	__u64 sum = 0;

	for (size_t i = 0; stepper->step->continues && i < before->nr_counters; i++) {
		const struct counter *old = &before->counters[i];

		if (old->kind != COUNTER_CORE || old->package != package)
			continue;
		while (at < accounts->count && accounts->all[at].id < old->id)
			at++;
		if (at == accounts->count || accounts->all[at].id != old->id)
			sum += old->at.value;
	}
	return sum;
}

static void gain(struct stepper *stepper, enum counter_kind kind, int package, __u64 value)
{
	const struct counter counter = { kind, package, 0, { .value = value }, 0 };

	if (value)
		mark_add(&stepper->gained, counter);
}

/* The part of what it has @counted in this step that was dealt out of a pool. */
static __u64 step_estimated(struct stepper *stepper, const struct account *account, int package,
			    __u64 counted)
{
	const struct accounts *accounts = stepper->step->accounts;
	__u64 end = account_estimated(accounts, account, package);
	const struct counter *old = NULL;
	__u64 start;

	if (!end)
		return 0;
	if (stepper->step->continues)
		old = mark_walk(stepper->before, &stepper->estimate_at, COUNTER_ESTIMATED, package,
				account->id);
	start = old ? MIN(old->at.value, end) : 0;
	mark_add(&stepper->estimates,
		 (struct counter){ COUNTER_ESTIMATED, package, account->id, { .value = end }, 0 });
	return MIN(accounts_microjoules(accounts, end) - accounts_microjoules(accounts, start),
		   counted);
}

static struct aet_count step_core(struct stepper *stepper, struct step_row *row, int package)
{
	const struct accounts *accounts = stepper->step->accounts;
	const struct account *account = row->account;
	struct aet_count count = account_count(accounts, account, package), step;
	const struct counter *old = !stepper->step->continues ? NULL :
		mark_walk(stepper->before, &stepper->core_at, COUNTER_CORE, package, account->id);
	struct counter core = { .kind = COUNTER_CORE, .package = package, .id = account->id };

	/* Such an account starts at zero, so it needs no position until it has run here. */
	if (!old && account->followed && account->entry && count.known && !count.value &&
	    !count.flags)
		return count;
	if (old)
		core.at = old->at;
	else if (!stepper->from_zero && !(account->followed && stepper->step->continues))
		core.at.value = count.value;
	if (account->id == AET_REMOVED_ID)
		core.at.value += folded(stepper, package);
	/* There a control group's own count is a difference of two readings, and wavers. */
	if (!accounts->snapshot->totals && !account->followed && account->group &&
	    account->group->kind == AET_GROUP_CONTROL)
		count.value = MAX(count.value, core.at.value);
	step = aet_count_step(&core.at, count);
	row->flags |= count.flags;
	mark_add(&stepper->cores, core);
	/* From the positions, so that no rounding is lost from step to step. */
	step.value = accounts_microjoules(accounts, core.at.value) -
		     accounts_microjoules(accounts, core.at.value - step.value);
	row->energy.core += step.value;
	row->energy.core_estimated += step_estimated(stepper, account, package, step.value);
	row->flags |= row->energy.core_estimated ? AET_ESTIMATED : 0;
	/* Linux's own driver has no number for a group that has yet to run on the package. */
	if (step.flags & FAILED_FLAGS && (account->exists || step.value) &&
	    (accounts->snapshot->totals || core.at.value > step.value))
		stepper->step->has_cores = false;
	return step;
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

		if (!counter_is(end, kind, package))
			continue;
		start = mark_find(stepper->before, kind, end->package, end->id);
		if (!start || most > end->range)
			return false;
		wrapped = end->at.value < start->at.value;
		used = end->at.value - start->at.value + (wrapped ? end->range : 0);
		if (used > most)
			return false;
		*sum += used;
		count++;
	}
	return count && count == mark_count(stepper->before, kind, package);
}

/* Whether the package's core counts are standing still, to catch up later. */
static bool cores_are_away(const struct accounts *accounts, int package)
{
	const struct account *root = accounts_find(accounts, AET_ROOT_ID);
	struct aet_count count = { .known = true };

	if (root)
		count = account_count(accounts, root, package);
	return !count.known || count.flags & (AET_HELD | AET_STALE);
}

/*
 * Share out what the package's @zone has counted beyond its @cores. That cannot be told while
 * they are away, so the workloads' part is kept until they are back. The idle row gets its part
 * at once, which is then too much by some of the cores' energy: a debt that it pays later.
 * False if the zone cannot have counted all along.
 */
static bool share_zone(struct stepper *stepper, size_t index, __u64 zone, __u64 cores)
{
	const struct mark *before = stepper->before;
	struct step *step = stepper->step;
	int package = step->accounts->snapshot->packages[index];
	__u64 idle = share_of_idle(before, stepper->after, package, zone);
	__u64 kept = mark_value(before, COUNTER_KEPT, package) + zone - idle;
	__u64 given = mark_value(before, COUNTER_GIVEN, package);
	__u64 owed = mark_value(before, COUNTER_DEBT, package) + cores;
	__u64 all = kept + given + idle, busy = 0;

	if (cores > all + SKEW_MICROJOULES)
		return false;
	if (cores_are_away(step->accounts, package)) {
		step->idle.package += idle;
		gain(stepper, COUNTER_KEPT, package, kept - MIN(kept, cores));
		gain(stepper, COUNTER_GIVEN, package, given + idle);
		gain(stepper, COUNTER_DEBT, package, owed - MIN(kept, cores));
		return true;
	}
	if (all > cores)
		busy = (__uint128_t)(all - cores) * kept / all;
	if (share_package(step, index, busy))
		owed += busy;
	if (kept + idle >= owed)
		step->idle.package += kept + idle - owed;
	else
		gain(stepper, COUNTER_DEBT, package, owed - kept - idle);
	return true;
}

static void step_package(struct stepper *stepper, size_t index)
{
	struct step *step = stepper->step;
	int package = step->accounts->snapshot->packages[index];
	__u64 waiting =
		accounts_microjoules(step->accounts, accounts_waiting(step->accounts, package));
	__u64 cores = waiting, zone;

	for (struct step_row *row = step->rows; row < step->rows + step->accounts->count; row++) {
		row->cores[index] = step_core(stepper, row, package);
		cores += row->cores[index].value;
	}
	gain(stepper, COUNTER_WAITING, package, waiting);
	/* What waited in pools was taken off the zone when they counted it. */
	cores -= MIN(cores, mark_value(stepper->before, COUNTER_WAITING, package));
	if (!step_zones(stepper, COUNTER_PACKAGE, package, &zone) ||
	    !share_zone(stepper, index, zone, cores))
		step->has_packages = false;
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
	step->followed = step->continues && before->following && after->following &&
			 step->accounts->following_since <= before->uptime;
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
	step.has_cores = true;
	step.has_packages = true;
	for (size_t p = 0; p < snapshot->nr_packages; p++)
		step_package(&stepper, p);
	step_meters(&stepper);
	mark_sort(&stepper.gained);
	mark_merge(after, &stepper.gained);
	mark_merge(after, &stepper.estimates);
	mark_merge(&stepper.cores, after);
	free_mark(&stepper.gained);
	free_mark(&stepper.estimates);
	free(after->counters);
	after->counters = stepper.cores.counters;
	after->nr_counters = stepper.cores.nr_counters;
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
	bool traffic_is_wrong = false;
	struct step step;

	snprintf(after.boot, sizeof(after.boot), "%s", boot ?: "unknown");
	snprintf(after.epoch, sizeof(after.epoch), "%s", accounts->snapshot->epoch);
	if (shares)
		zones_read(&after);
	if (mark_count(&after, COUNTER_PACKAGE, EVERY_PACKAGE))
		activity_read_time(mark, &after);
	if (mark_count(&after, COUNTER_DRAM, EVERY_PACKAGE))
		traffic_is_wrong = !activity_read_traffic(aet, accounts, mark, &after);
	step = step_between(mark, &after, accounts);
	step.traffic_is_wrong = traffic_is_wrong;
	free_mark(mark);
	*mark = after;
	return step;
}

void free_step(struct step *step)
{
	free(step->rows);
}
