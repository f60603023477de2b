// SPDX-License-Identifier: GPL-2.0-only
#include "coverage.h"
#include "sql.h"

/* The recorder samples twice in this time. */
#define FRESH_SECONDS	65
/* Gaps of one cause that are closer than this are one. */
#define JOIN_SECONDS	2

struct span {
	__s64 start, end;
};

struct spans {
	struct span *all;
	size_t count;
};

static void free_spans(struct spans *spans)
{
	free(spans->all);
}

static void add_span(struct spans *spans, __s64 start, __s64 end)
{
	*(struct span *)append(&spans->all, &spans->count, sizeof(*spans->all)) =
		(struct span){ start, end };
}

static int compare_spans(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

/* Put them in order, and join those that touch. Returns their seconds. */
static __s64 unite(struct spans *spans)
{
	struct span *last = spans->all;
	__u64 seconds = 0;

	if (!spans->count)
		return 0;
	qsort(spans->all, spans->count, sizeof(*spans->all), compare_spans);
	for (const struct span *next = last; next < spans->all + spans->count; next++) {
		if (next->start > last->end)
			*++last = *next;
		last->end = MAX(last->end, next->end);
	}
	spans->count = last + 1 - spans->all;
	for (size_t i = 0; i < spans->count; i++)
		seconds += (__u64)spans->all[i].end - spans->all[i].start;
	return seconds;
}

static void add_gap(struct coverage *coverage, enum gap_cause cause, __s64 start, __s64 end)
{
	*(struct gap *)append(&coverage->gaps, &coverage->nr_gaps, sizeof(*coverage->gaps)) =
		(struct gap){ cause, start, end };
}

static int compare_gaps(const void *left, const void *right)
{
	const struct gap *a = left, *b = right;

	return COMPARE(a->start, b->start) ?: COMPARE(a->end, b->end) ?:
	       COMPARE(a->cause, b->cause);
}

static void read_recorded(struct history *history, struct span period, struct spans *spans)
{
	sqlite3_stmt *row = sql_start(history, "SELECT max(start, ?1), min(end, ?2) FROM recorded\n"
					       "WHERE end > ?1 AND start < ?2",
				      NUMBER(period.start), NUMBER(period.end));

	while (sql_next(history, row))
		add_span(spans, sql_number(row, 0), sql_number(row, 1));
}

/* One of less than a second can still have lost energy. */
static void read_gaps(struct history *history, struct span period, struct coverage *coverage)
{
	sqlite3_stmt *row = sql_start(history, "SELECT cause, max(start, ?1), min(end, ?2)\n"
					       "FROM gap WHERE end >= ?1 AND start < ?2\n"
					       "AND max(end, start + 1) > ?1",
				      NUMBER(period.start), NUMBER(period.end));

	while (sql_next(history, row))
		add_gap(coverage, gap_cause_named(sql_text(row, 0)), sql_number(row, 1),
			sql_number(row, 2));
}

/* The history says nothing of this time, which is past. */
static void add_hole(struct history *history, struct coverage *coverage, struct span hole,
		     __s64 now)
{
	__s64 last = sql_run(history, "SELECT max(end) FROM recorded WHERE start <= ?",
			     NUMBER(now));

	if (hole.start >= hole.end)
		return;
	if (!sql_run(history, "SELECT 1 FROM recorded WHERE start < ? LIMIT 1", NUMBER(hole.end)))
		add_gap(coverage, GAP_BEFORE, hole.start, hole.end);
	else if (hole.start < last)
		add_gap(coverage, GAP_UNRECORDED, hole.start, hole.end);
	else if (now - last > FRESH_SECONDS)
		add_gap(coverage, GAP_AFTER, hole.start, hole.end);
}

struct coverage history_coverage(struct history *history, __s64 since, __s64 until, __s64 now)
{
	const struct span period = { MAX(since, 0), until };
	struct coverage coverage = { .since = since, .until = since };
	__s64 at = period.start, past = MIN(until, now);

	struct spans known __free(spans) = {}, lost __free(spans) = {};

	/* All three must be of one moment, or a sample in between would leave a hole. */
	sql_script(history, "SAVEPOINT coverage");
	read_recorded(history, period, &known);
	read_gaps(history, period, &coverage);
	coverage.recorded = unite(&known);
	if (known.count) {
		coverage.since = known.all->start;
		coverage.until = known.all[known.count - 1].end;
	}
	for (size_t i = 0; i < coverage.nr_gaps; i++) {
		if (gap_causes[coverage.gaps[i].cause].blank)
			add_span(&known, coverage.gaps[i].start, coverage.gaps[i].end);
	}
	unite(&known);
	for (size_t i = 0, count = known.count; i <= count; i++) {
		struct span next = i < count ? known.all[i] : (struct span){ past, past };

		add_hole(history, &coverage, (struct span){ at, MIN(next.start, past) }, now);
		at = next.end;
	}
	sql_script(history, "RELEASE coverage");

	for (size_t i = 0; i < coverage.nr_gaps; i++) {
		const struct gap *gap = &coverage.gaps[i];

		add_span(&known, gap->start, gap->end);
		if (gap_causes[gap->cause].lost)
			add_span(&lost, gap->start, gap->end);
	}
	coverage.elapsed = unite(&known);
	coverage.whole = coverage.elapsed - unite(&lost);
	if (coverage.nr_gaps)
		qsort(coverage.gaps, coverage.nr_gaps, sizeof(*coverage.gaps), compare_gaps);
	return coverage;
}

__s64 history_first_record(struct history *history)
{
	return sql_run(history, "SELECT min(start) FROM recorded", NUMBER(0));
}

void free_coverage(struct coverage *coverage)
{
	free(coverage->gaps);
}

void coverage_add_recorded(struct history *history, __s64 start, __s64 end)
{
	sql_run(history, "UPDATE recorded SET end = max(end, ?2) WHERE end >= ?1 AND start =\n"
			 "(SELECT max(start) FROM recorded WHERE start <= ?1)",
		NUMBER(start), NUMBER(end));
	if (!sql_run(history, "SELECT changes()", NUMBER(0)))
		sql_run(history, "INSERT INTO recorded VALUES (?, ?)", NUMBER(start), NUMBER(end));
}

void coverage_add_gap(struct history *history, struct gap gap)
{
	const char *cause = gap_causes[gap.cause].name;

	sql_run(history, "UPDATE gap SET end = max(end, ?1) WHERE cause = ?2\n"
			 "AND end BETWEEN ?3 - ?4 AND ?3 + ?4",
		NUMBER(gap.end), TEXT(cause), NUMBER(gap.start), NUMBER(JOIN_SECONDS));
	if (!sql_run(history, "SELECT changes()", NUMBER(0)))
		sql_run(history, "INSERT INTO gap VALUES (?, ?, ?)", TEXT(cause), NUMBER(gap.start),
			NUMBER(gap.end));
}
