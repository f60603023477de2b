// SPDX-License-Identifier: GPL-2.0-only
/*
 * A step says which sources covered it. Each source that the machine has, and that did not, makes
 * the step a gap, so no way for a source to fail has to be foreseen.
 */
#include "gaps.h"

/* More than this between the two clocks is a step, and no slewing. */
#define CLOCK_STEP_NS	(2 * NSEC_PER_SEC)
#define SLEW_DIVISOR	1000
#define UNSAMPLED_NS	(4 * LONGEST_STEP_NS)

/* The history stores these bits. */
enum source {
	SOURCE_CORES, SOURCE_NAMES, SOURCE_FOLLOW, SOURCE_PACKAGES, SOURCE_DRAM, SOURCE_PLATFORM,
	SOURCE_WALL, NR_SOURCES
};

/* One of these that was there before a reboot is missed after it. */
#define LASTING_SOURCES (BIT(SOURCE_FOLLOW) | BIT(SOURCE_PACKAGES))

static void add_gap(struct entry *entry, enum gap_cause cause, __u64 start, __u64 end)
{
	entry->gaps[entry->nr_gaps++] = (struct gap){
		cause, MIN(start, end) / NSEC_PER_SEC, end / NSEC_PER_SEC
	};
}

/* Whether all energy came while its workload was still listed. */
static bool has_names(const struct step *step)
{
	const struct account *removed = accounts_find(step->accounts, AET_REMOVED_ID);

	return !removed || !step->rows[removed - step->accounts->all].energy.core;
}

static void add_sources(struct entry *entry, const struct step *step, struct position *after)
{
	const struct mark *mark = &after->mark;
	const struct {
		bool seen, covers;
		enum gap_cause gap;
	} sources[NR_SOURCES] = {
		[SOURCE_CORES] = { true, step->has_cores, GAP_COUNTERS },
		[SOURCE_NAMES] = { true, has_names(step), GAP_FORGOTTEN },
		[SOURCE_FOLLOW] = { mark->following, step->followed, GAP_UNFOLLOWED },
		[SOURCE_PACKAGES] = {
			mark_count(mark, COUNTER_PACKAGE, EVERY_PACKAGE), step->has_packages,
			GAP_RAPL_UNREAD
		},
		[SOURCE_DRAM] = {
			mark_count(mark, COUNTER_DRAM, EVERY_PACKAGE), step->has_dram,
			GAP_DRAM_UNREAD
		},
		[SOURCE_PLATFORM] = {
			mark_count(mark, COUNTER_PLATFORM, 0), step->has_platform,
			GAP_PLATFORM_UNREAD
		},
		[SOURCE_WALL] = { mark->has_meter, step->has_wall, GAP_WALL_UNREAD },
	};
	/* Only the cores count from a mount, and its first sample mostly comes within a moment. */
	bool moment = !step->continues && step->ns < NSEC_PER_SEC;

	for (int i = 0; i < NR_SOURCES; i++) {
		after->sources |= sources[i].seen ? BIT(i) : 0;
		if (after->sources & BIT(i) && !sources[i].covers && !moment)
			add_gap(entry, sources[i].gap, entry->start, entry->end);
	}
	if (!(after->sources & BIT(SOURCE_PACKAGES)))
		add_gap(entry, GAP_NO_RAPL, entry->start, entry->end);
	if (step->has_dram && step->traffic_is_wrong)
		add_gap(entry, GAP_SNC, entry->start, entry->end);
}

struct entry gaps_begin_entry(const struct step *step, const struct position *before,
			      struct position *after)
{
	__u64 last = before->mark.realtime, end = after->mark.realtime;
	__u64 leeway = CLOCK_STEP_NS + step->ns / SLEW_DIVISOR;
	struct entry entry = { .start = end - MIN(step->ns, end), .end = end, .ns = step->ns };
	bool same_boot = !strcmp(before->mark.boot, after->mark.boot);

	if (!step->continues && *before->mark.boot)
		add_gap(&entry, same_boot ? GAP_UNMOUNTED : before->orderly ? GAP_OFF : GAP_CRASH,
			last, entry.start);
	else if (step->continues && (__u64)llabs((__s64)(entry.start - last)) > leeway)
		add_gap(&entry, GAP_CLOCK, last, entry.start);
	else if (step->continues)
		entry.start = MIN(last, end);
	if (step->ns > UNSAMPLED_NS)
		add_gap(&entry, GAP_UNSAMPLED, entry.start, entry.end);
	after->sources = before->sources & (same_boot ? ~0U : LASTING_SOURCES);
	add_sources(&entry, step, after);
	return entry;
}
