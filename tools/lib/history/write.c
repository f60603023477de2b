// SPDX-License-Identifier: GPL-2.0-only
#include "coverage.h"
#include "roster.h"
#include "scan.h"
#include "series.h"
#include "sql.h"
#include "write.h"

#define MINUTES_KEPT	(2 * DAY)
#define ROLL_UP_AT_ONCE	16

/* In nanoseconds. */
struct span {
	__u64 start, end;
};

/* A workload's number, and the one that it had before more was known of it. */
struct late_name {
	__s64 former, number, born;
};

static __s64 seconds(__u64 ns)
{
	return ns / NSEC_PER_SEC;
}

void write_row(struct history *history, struct history_row *row)
{
	void *data __free(malloc) = NULL;
	size_t size;

	row_settle(row);
	data = row_pack(row, &size);
	sql_run(history, "REPLACE INTO period VALUES (?, ?, ?, ?, ?, ?, ?)", NUMBER(row->start),
		NUMBER(row->end - row->start), NUMBER(history->revision), NUMBER(row->cpus),
		NUMBER(row->meters.platform), NUMBER(row->meters.wall), BLOB(data, size));
}

/* All the stored rows of that time, as one. */
static struct history_row sum_rows(struct history *history, __s64 start, __s64 end)
{
	struct history_scan scan __free(history_scan) = history_scan(history, start, end);
	struct history_row sum = { .start = start, .end = end };
	const struct history_row *row;

	while ((row = history_next_row(&scan)))
		row_merge(&sum, row);
	return sum;
}

/* A new one is a minute, unless it would be summed up at once. */
static struct history_row row_for(struct history *history, __s64 time, __s64 now)
{
	__s64 start, end, quarter = quarter_of(time);

	if (scan_find_row(history, time, &start, &end))
		return sum_rows(history, start, end);
	if (quarter + QUARTER_HOUR < now - MINUTES_KEPT &&
	    !sql_run(history, "SELECT 1 FROM period WHERE start >= ? AND start < ? LIMIT 1",
		     NUMBER(quarter), NUMBER(quarter + QUARTER_HOUR)))
		return (struct history_row){ .start = quarter, .end = quarter + QUARTER_HOUR };
	start = time - time % MINUTE;
	return (struct history_row){ .start = start, .end = start + MINUTE };
}

/* No span is empty, so that all of it is in some row. */
static struct span span_of(__u64 start, __u64 end)
{
	return (struct span){ MIN(start, end - 1), end };
}

static __u64 part_before(struct span span, __s64 time, __uint128_t total)
{
	__u64 ns = MIN(MAX(time * NSEC_PER_SEC, span.start), span.end);

	return total * (ns - span.start) / (span.end - span.start);
}

/* Rounding the running sum loses nothing. */
static __u64 part(struct span span, const struct history_row *row, __u64 total)
{
	if (!total || (seconds(span.start) >= row->start && seconds(span.end) < row->end))
		return total;
	return part_before(span, row->end, total) - part_before(span, row->start, total);
}

static void add_use(struct history_row *row, const struct use *use)
{
	struct span span = span_of(use->start, use->end);
	const struct energy *all = &use->energy;
	struct usage usage = { .workload = use->entrant->number, .flags = use->flags };

	if (seconds(span.start) >= row->end || seconds(span.end - 1) < row->start)
		return;
	usage.energy.core_estimated = part(span, row, all->core_estimated);
	usage.energy.core = part(span, row, all->core - all->core_estimated) +
			    usage.energy.core_estimated;
	usage.energy.package = part(span, row, all->package);
	usage.energy.dram = part(span, row, all->dram);
	usage.existed_ms = part(span, row, use->existed_ms);
	row_add(row, usage);
}

static int compare_formers(const void *left, const void *right)
{
	const struct late_name *a = left, *b = right;

	return COMPARE(a->former, b->former);
}

static void rename_in_rows(struct history *history, struct history_scan *scan,
			   const struct late_name *names, size_t count)
{
	while (history_next_row(scan)) {
		struct history_row *row = &scan->row;
		bool changed = false;

		for (struct usage *usage = row->usages; usage < row->usages + row->nr_usages;
		     usage++) {
			const struct late_name key = { .former = usage->workload }, *name =
				bsearch(&key, names, count, sizeof(key), compare_formers);

			if (name && row->end > name->born) {
				usage->workload = name->number;
				changed = true;
			}
		}
		if (changed)
			write_row(history, row);
	}
}

/* What a workload used before its name came goes to that name, unless that time is closed. */
static void fill_in_names(struct history *history, const struct entry *entry)
{
	__s64 now = seconds(entry->end), open = quarter_of(now - NAMING_GRACE);

	struct history_scan scan __free(history_scan) = history_scan(history, open, now + 1);
	struct late_name *names __free(malloc) = NULL;
	size_t count = 0;

	for (const struct use *use = entry->uses; use < entry->uses + entry->nr_uses; use++) {
		__s64 since = MIN(MAX(open, use->born), now);

		if (use->former)
			*(struct late_name *)append(&names, &count, sizeof(*names)) =
				(struct late_name){
					roster_enter(history, use->former, now, now),
					roster_enter(history, use->entrant, since, now), since
				};
	}
	if (!count)
		return;
	qsort(names, count, sizeof(*names), compare_formers);
	rename_in_rows(history, &scan, names, count);
}

/* Add the entry's part to the row that has @time, and return where that ends. */
static __s64 add_to_row(struct history *history, const struct entry *entry, __s64 time)
{
	struct span span = span_of(entry->start, entry->end);

	struct history_row row __free(row) = row_for(history, time, seconds(span.end));
	struct history_row more __free(row) = { row.start, row.end, entry->cpus };

	more.meters.platform = part(span, &row, entry->meters.platform);
	more.meters.wall = part(span, &row, entry->meters.wall);
	for (size_t i = 0; i < entry->nr_uses; i++)
		add_use(&more, &entry->uses[i]);
	row_settle(&more);
	row_merge(&row, &more);
	write_row(history, &row);
	return row.end;
}

void history_add(struct history *history, const struct entry *entry)
{
	struct span span = span_of(entry->start, entry->end);
	__s64 time = seconds(span.start), now = seconds(span.end);

	fill_in_names(history, entry);
	for (const struct use *use = entry->uses; use < entry->uses + entry->nr_uses; use++)
		roster_enter(history, use->entrant, seconds(use->start - 1), seconds(use->end));
	while (time <= seconds(span.end - 1) && !history->error)
		time = add_to_row(history, entry, time);
	coverage_add_recorded(history, seconds(entry->start), now);
	for (size_t i = 0; i < entry->nr_gaps; i++)
		coverage_add_gap(history, entry->gaps[i]);
	series_add(history, entry);
}

/* A second into the first such minute, or 0 if there is none. */
static __s64 first_old_minute(struct history *history, __s64 now)
{
	return sql_run(history, "SELECT start + 1 FROM period INDEXED BY minutes\n"
				"WHERE seconds < 900 AND start < ? ORDER BY start LIMIT 1",
		       NUMBER(quarter_of(now - MINUTES_KEPT)));
}

bool history_can_roll_up(struct history *history, __s64 now)
{
	return first_old_minute(history, now);
}

void history_roll_up(struct history *history, __s64 now)
{
	for (int i = 0; i < ROLL_UP_AT_ONCE && history_can_roll_up(history, now); i++) {
		__s64 start = quarter_of(first_old_minute(history, now) - 1);

		struct history_row row __free(row) = sum_rows(history, start, start + QUARTER_HOUR);

		sql_run(history, "DELETE FROM period WHERE start >= ? AND start < ?",
			NUMBER(row.start), NUMBER(row.end));
		write_row(history, &row);
	}
}
