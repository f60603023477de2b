// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <sys/param.h>

#include "sql.h"

/* Gaps of one cause that are closer than this are one. */
#define JOIN_SECONDS 2

const struct gap_words gap_words[NR_GAP_CAUSES] = {
	[GAP_OFF] = { "off", "nothing was counted: the machine was off, or not recording" },
	[GAP_CRASH] = { "crash", "nothing was counted: the machine stopped without warning" },
	[GAP_UNMOUNTED] = { "unmounted", "nothing was counted: the counters were unmounted" },
	[GAP_UNSAMPLED] = { "unsampled", "the recorder was not running, so use is spread evenly" },
	[GAP_CLOCK] = { "clock", "the clock was set across this time; no energy is lost" },
	[GAP_NO_RAPL] = { "no-rapl",
			  "core energy only: Linux showed no RAPL zones (intel_rapl_tpmi)" },
	[GAP_RAPL_UNREAD] = { "rapl-unread",
			      "a package has core energy only: RAPL was not read in time" },
};

/* A time whose energy is dealt evenly to the rows that it touches. */
struct span {
	__u64 start, end, at;	/* in nanoseconds */
	__u64 before;		/* where the present row's part starts; @at is its end */
	__s64 row;
	struct day day;
};

static bool next_row(struct history *history, struct span *span)
{
	__s64 time = span->at / NSEC_PER_SEC, end;

	if (span->at == span->end || history->error)
		return false;
	if (time < span->day.start || time >= span->day.end)
		span->day = history_day(history, time, span->end / NSEC_PER_SEC);
	day_find_row(span->day, time, &span->row, &end);
	span->before = span->at;
	span->at = MIN(end * NSEC_PER_SEC, span->end);
	return true;
}

static struct span span_of(__u64 start, __u64 end, struct day day)
{
	start = MIN(start, end - 1);
	return (struct span){ .start = start, .end = end, .at = start, .day = day };
}

static __u64 part(const struct span *span, __uint128_t total)
{
	return total * (span->at - span->start) / (span->end - span->start) -
	       total * (span->before - span->start) / (span->end - span->start);
}

static __s64 find_workload(struct history *history, const struct workload *workload)
{
	return sql_run(history, "SELECT id FROM workload\n"
				"WHERE name = ? AND kind = ? AND user = ? AND namespace = ?",
		       ATTR(workload, NAME), ATTR(workload, KIND), ATTR(workload, USER),
		       ATTR(workload, NAMESPACE));
}

static __s64 get_workload(struct history *history, const struct workload *workload,
			  struct day day)
{
	__s64 id = find_workload(history, workload);

	if (id)
		return id;
	sql_run(history, "INSERT INTO workload VALUES (NULL, ?, ?, ?, ?, ?5, ?5)",
		ATTR(workload, KIND), ATTR(workload, NAME), ATTR(workload, USER),
		ATTR(workload, NAMESPACE), NUMBER(day.start));
	return find_workload(history, workload);
}

static void note_day(struct history *history, __s64 workload, struct day day)
{
	sql_run(history, "UPDATE workload SET first_day = min(first_day, ?1),\n"
			 "last_day = max(last_day, ?1)\n"
			 "WHERE id = ?2 AND ?1 NOT BETWEEN first_day AND last_day",
		NUMBER(day.start), NUMBER(workload));
}

/* What it has used under its id goes to its name. */
static void fill_in_name(struct history *history, const struct use *use, __s64 workload)
{
	__s64 former = find_workload(history, &use->former), since = use->born - use->born % MINUTE;

	if (!former || former == workload)
		return;
	sql_run(history, "INSERT INTO usage SELECT start, ?, core, package, dram, flags\n"
			 "FROM usage WHERE start >= ? AND workload = ?" OR_ADD_USAGE,
		NUMBER(workload), NUMBER(since), NUMBER(former));
	sql_run(history, "DELETE FROM usage WHERE start >= ? AND workload = ?", NUMBER(since),
		NUMBER(former));
	note_day(history, workload, history_day(history, since, since));
	series_rename(history, use, former, workload);
}

static void add_use(struct history *history, const struct use *use, struct day today)
{
	struct span span = span_of(use->start, use->end, today);
	__s64 workload = get_workload(history, &use->workload, today);

	if (use->former.values[ATTR_KIND])
		fill_in_name(history, use, workload);
	while (next_row(history, &span)) {
		struct energy energy = {
			part(&span, use->energy.core), part(&span, use->energy.package),
			part(&span, use->energy.dram),
		};

		if (!energy_total(energy) && !use->flags)
			continue;
		note_day(history, workload, span.day);
		sql_run(history, "INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?)" OR_ADD_USAGE,
			NUMBER(span.row), NUMBER(workload), NUMBER(energy.core),
			NUMBER(energy.package), NUMBER(energy.dram), NUMBER(use->flags));
	}
	series_add(history, use, workload);
}

static void add_gap(struct history *history, const struct gap *gap)
{
	const char *cause = gap_words[gap->cause].name;

	sql_run(history, "UPDATE gap SET end = max(end, ?1) WHERE cause = ?2\n"
			 "AND end BETWEEN ?3 - ?4 AND ?3 + ?4",
		NUMBER(gap->end), TEXT(cause), NUMBER(gap->start), NUMBER(JOIN_SECONDS));
	if (!sql_run(history, "SELECT changes()", NUMBER(0)))
		sql_run(history, "INSERT INTO gap VALUES (?, ?, ?)", TEXT(cause),
			NUMBER(gap->start), NUMBER(gap->end));
}

void history_add(struct history *history, const struct entry *entry)
{
	__s64 time = entry->end / NSEC_PER_SEC;
	struct day today = history_day(history, time, time);
	struct span span = span_of(entry->start, entry->end, today);

	series_advance(history, entry);
	for (size_t i = 0; i < entry->nr_uses; i++)
		add_use(history, &entry->uses[i], today);
	while ((entry->meters.platform || entry->meters.wall) && next_row(history, &span))
		sql_run(history, "INSERT INTO meters VALUES (?, ?, ?)" OR_ADD_METERS,
			NUMBER(span.row), NUMBER(part(&span, entry->meters.platform)),
			NUMBER(part(&span, entry->meters.wall)));
	for (size_t i = 0; i < entry->nr_gaps; i++)
		add_gap(history, &entry->gaps[i]);
}

void history_store_mark(struct history *history, const struct mark *mark, bool orderly)
{
	sql_run(history, "DELETE FROM mark", NUMBER(0));
	sql_run(history, "DELETE FROM counter", NUMBER(0));
	sql_run(history, "INSERT INTO mark VALUES (?, ?, ?, ?, ?, ?)", TEXT(mark->boot),
		TEXT(mark->epoch), NUMBER(mark->uptime), NUMBER(mark->realtime),
		NUMBER(mark->following), NUMBER(orderly));
	for (const struct counter *counter = mark->counters;
	     counter && counter < mark->counters + mark->nr_counters; counter++)
		sql_run(history, "INSERT INTO counter VALUES (?, ?, ?, ?)", NUMBER(counter->kind),
			NUMBER(counter->package), NUMBER(counter->id),
			NUMBER(counter->at.value + counter->at.fallen));
}

bool history_load_mark(struct history *history, struct mark *mark)
{
	sqlite3_stmt *row = sql_start(history, "SELECT * FROM mark", NUMBER(0));
	bool orderly = true;

	while (sql_next(history, row)) {
		snprintf(mark->boot, sizeof(mark->boot), "%s", sql_text(row, 0));
		snprintf(mark->epoch, sizeof(mark->epoch), "%s", sql_text(row, 1));
		mark->uptime = sql_number(row, 2);
		mark->realtime = sql_number(row, 3);
		mark->following = sql_number(row, 4);
		orderly = sql_number(row, 5);
	}
	for (row = sql_start(history, "SELECT * FROM counter", NUMBER(0)); sql_next(history, row);)
		mark_add(mark, (struct counter){
			sql_number(row, 0), sql_number(row, 1), sql_number(row, 2),
			{ .value = sql_number(row, 3) }, 0
		});
	mark_sort(mark);
	return orderly;
}
