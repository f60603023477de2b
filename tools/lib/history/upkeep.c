// SPDX-License-Identifier: GPL-2.0-only
#include "coverage.h"
#include "position.h"
#include "roster.h"
#include "scan.h"
#include "sql.h"
#include "upkeep.h"

/* As a power of two, how many workloads we remember having looked up. */
#define SEEN_BITS 16

/* Unlike SQLite's .backup, this leaves out the mark that makes a reader want a log. */
void history_copy(struct history *history, const char *path)
{
	char *plain __free(malloc) = xasprintf("%s%s", *path == '/' ? "" : "./", path);

	sql_run(history, "VACUUM INTO ?", TEXT(plain));
}

static void check_pages(struct history *history)
{
	sqlite3_stmt *row = sql_start(history, "PRAGMA main.integrity_check(1)", NUMBER(0));

	while (sql_next(history, row)) {
		if (strcmp(sql_text(row, 0), "ok"))
			sql_damaged(history, "%s", sql_text(row, 0));
	}
}

static void check_usage(struct history *history, const struct usage *usage, __s64 *seen)
{
	struct workload workload __free(workload) = {};
	__s64 *slot = &seen[usage->workload & (BIT(SEEN_BITS) - 1)];

	if (usage->energy.core_estimated > usage->energy.core)
		sql_damaged(history, "workload %lld has more estimated energy than core energy",
			    usage->workload);
	if (*slot != usage->workload)
		workload = history_workload(history, usage->workload);
	*slot = usage->workload;
}

struct history_census history_check(struct history *history)
{
	struct history_scan scan __free(history_scan) = history_scan(history, LLONG_MIN, LLONG_MAX);
	__s64 *seen __free(malloc) = xcalloc(BIT(SEEN_BITS), sizeof(*seen));
	struct history_census census = {};
	const struct history_row *row;
	struct position position;

	check_pages(history);
	for (__s64 end = LLONG_MIN; (row = history_next_row(&scan)); end = row->end) {
		if (row->start < end)
			sql_damaged(history, "two rows overlap at %s",
				    format_moment(row->start, MOMENT_FORMAT).text);
		for (size_t i = 0; i < row->nr_usages; i++)
			check_usage(history, &row->usages[i], seen);
		census.nr_rows++;
	}
	position = position_load(history);
	free_mark(&position.mark);
	census.nr_workloads = sql_run(history, "SELECT count(*) FROM roster_index", NUMBER(0));
	return census;
}

size_t history_prune(struct history *history, __s64 time)
{
	__s64 first = sql_run(history, "SELECT min(start) FROM (SELECT start FROM recorded\n"
				       "UNION ALL SELECT start FROM gap)", NUMBER(0));
	size_t count;

	time = history_round_down(history, time);
	sql_run(history, "DELETE FROM period WHERE start < ?", NUMBER(time));
	count = sql_run(history, "SELECT changes()", NUMBER(0));
	if (!count)
		return 0;
	roster_prune(history, time);
	sql_run(history, "DELETE FROM recorded WHERE end <= ?", NUMBER(time));
	sql_run(history, "UPDATE OR REPLACE recorded SET start = ?1 WHERE start < ?1",
		NUMBER(time));
	sql_run(history, "DELETE FROM gap WHERE start < ?1 AND end <= ?1", NUMBER(time));
	sql_run(history, "UPDATE gap SET start = ?1 WHERE start < ?1", NUMBER(time));
	coverage_add_gap(history, (struct gap){ GAP_PRUNED, MIN(first, time), time });
	return count;
}
