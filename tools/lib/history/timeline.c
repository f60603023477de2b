// SPDX-License-Identifier: GPL-2.0-only
#include "sql.h"
#include "timeline.h"

/* Less than this is the clock being slewed. */
#define STEP_NS (2 * NSEC_PER_SEC)

/*
 * Either the clock is wrong now, or it was wrong for all that is recorded after @time. The one
 * that has lasted less than a day is taken to be the mistake.
 */
static bool believe_clock(struct history *history, __s64 time, __u64 behind_ns)
{
	if (sql_run(history, "SELECT 1 FROM recorded WHERE ? BETWEEN start AND end", NUMBER(time)))
		return false;
	return behind_ns > DAY * NSEC_PER_SEC ||
	       sql_run(history, "SELECT sum(end - start) FROM recorded WHERE start > ?",
		       NUMBER(time)) < DAY;
}

/* The time that the clock had skipped is going to be recorded after all. */
static void reopen(struct history *history, __s64 time)
{
	sql_run(history, "UPDATE gap SET end = ?1 WHERE start <= ?1 AND end > ?1", NUMBER(time));
}

static void move_to(struct entry *entry, __u64 floor)
{
	entry->start = MAX(entry->start, floor);
	entry->end = MAX(entry->end, floor + 1);
	for (struct use *use = entry->uses; use < entry->uses + entry->nr_uses; use++) {
		use->start = MAX(use->start, floor);
		use->end = MAX(use->end, floor + 1);
	}
	for (struct gap *gap = entry->gaps; gap < entry->gaps + entry->nr_gaps; gap++) {
		gap->start = MAX(gap->start, (__s64)(floor / NSEC_PER_SEC));
		gap->end = MAX(gap->end, gap->start);
	}
}

void timeline_place(struct history *history, struct entry *entry)
{
	__u64 floor = sql_run(history, "SELECT reached FROM history", NUMBER(0));
	__u64 behind_ns = sql_run(history, "SELECT behind FROM history", NUMBER(0));
	bool behind = entry->start + STEP_NS < floor;

	if (behind && believe_clock(history, entry->start / NSEC_PER_SEC, behind_ns)) {
		reopen(history, entry->start / NSEC_PER_SEC);
		behind = false;
	} else {
		move_to(entry, floor);
	}
	sql_run(history, "UPDATE history SET reached = ?, behind = ?", NUMBER(entry->end),
		NUMBER(behind ? behind_ns + entry->ns : 0));
}
