// SPDX-License-Identifier: GPL-2.0-only
#include "coverage.h"
#include "format-1.h"
#include "position.h"
#include "roster.h"
#include "sql.h"
#include "write.h"

/*
 * It had no id, yet its copies must be known as such. The energy of its first day is the same
 * in all of them, however far that day's rows had been summed.
 */
static void convert_identity(struct history *history)
{
	sql_script(history,
		   "UPDATE history SET reached = ifnull((SELECT realtime FROM mark), 0),\n"
		   "id = ifnull((SELECT printf('%016x%016x', day.start, sum(core))\n"
		   "FROM (SELECT * FROM day ORDER BY start LIMIT 1) AS day JOIN usage\n"
		   "ON usage.start >= day.start AND usage.start < day.end GROUP BY day.start), id);"
		   "UPDATE history SET revision = reached / 1000000");
	history->revision = sql_run(history, "SELECT revision FROM history", NUMBER(0));
}

/* Workloads keep their numbers. Its days were local, so one can end on the next in UTC. */
static void convert_workloads(struct history *history)
{
	sqlite3_stmt *row = sql_start(history, "SELECT id, first_day, last_day + 90000, *\n"
					       "FROM workload WHERE id > 0 ORDER BY id", NUMBER(0));

	while (sql_next(history, row)) {
		struct workload workload __free(workload) = sql_workload(row);

		roster_append(history, sql_number(row, 0), &workload, sql_number(row, 1),
			      sql_number(row, 2));
	}
	roster_flush(history);
}

static void convert_row(struct history *history, struct history_row *row)
{
	sqlite3_stmt *old = sql_start(history, "SELECT * FROM usage WHERE start = ?",
				      NUMBER(row->start));

	while (sql_next(history, old))
		row_add(row, (struct usage){
			.workload = sql_number(old, 1), .energy = sql_energy(old, 2),
			.flags = sql_number(old, 5),
		});
	write_row(history, row);
}

/* A row's time was recorded, up to the last sample, but for the blank gaps that reach into it. */
static void convert_coverage(struct history *history, __s64 start, __s64 end, __s64 last)
{
	sqlite3_stmt *gap = sql_start(history, "SELECT cause, start, end FROM gap\n"
					       "WHERE end > ?1 AND start < ?2\n"
					       "AND (start > ?1 OR end < ?2) ORDER BY start",
				      NUMBER(start), NUMBER(end));

	if (last >= start)
		end = MIN(end, last);
	while (sql_next(history, gap)) {
		if (!gap_causes[gap_cause_named(sql_text(gap, 0))].blank)
			continue;
		if (start < MIN(sql_number(gap, 1), end))
			coverage_add_recorded(history, start, MIN(sql_number(gap, 1), end));
		start = MAX(start, sql_number(gap, 2));
	}
	if (start < end)
		coverage_add_recorded(history, start, end);
}

/* Each stays as long as it was: a day's row is the whole day, of 23 to 25 hours. */
static void convert_rows(struct history *history)
{
	__s64 last = sql_run(history, "SELECT reached / 1000000000 FROM history", NUMBER(0));
	sqlite3_stmt *old = sql_start(history,
		"SELECT times.start, CASE grain WHEN 86400 THEN day.end\n"
		"ELSE min(times.start + grain, day.end) END, platform, wall\n"
		"FROM (SELECT DISTINCT start FROM usage UNION SELECT start FROM meters) AS times\n"
		"LEFT JOIN day ON day.start = (SELECT max(start) FROM day WHERE start <= times.start)\n"
		"LEFT JOIN meters ON meters.start = times.start ORDER BY 1", NUMBER(0));

	while (sql_next(history, old)) {
		struct history_row row __free(row) = {
			.start = sql_number(old, 0), .end = sql_number(old, 1),
			.meters = { sql_number(old, 2), sql_number(old, 3) },
		};

		if (row.end <= row.start)
			sql_damaged(history, "the row that starts at %lld is in no day", row.start);
		convert_row(history, &row);
		convert_coverage(history, row.start, row.end, last);
	}
}

static void convert_position(struct history *history)
{
	sqlite3_stmt *row = sql_start(history, "SELECT * FROM counter", NUMBER(0));
	struct position position = {};
	struct mark *mark = &position.mark;

	while (sql_next(history, row))
		mark_add(mark, (struct counter){
			.kind = sql_number(row, 0), .package = sql_number(row, 1),
			.id = sql_number(row, 2), .at.value = sql_number(row, 3),
		});
	for (row = sql_start(history, "SELECT * FROM mark", NUMBER(0)); sql_next(history, row);) {
		position_read_head(&position, row);
		position_store(history, &position);
	}
	free_mark(mark);
}

void format_1_convert(struct history *history)
{
	convert_identity(history);
	convert_workloads(history);
	convert_rows(history);
	convert_position(history);
}
