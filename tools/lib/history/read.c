// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/param.h>

#include "lib/workload/workload.h"
#include "sql.h"

void history_scan(struct history *history, __s64 since, __s64 until,
		  void (*take)(void *context, const struct usage *rows, size_t count),
		  void *context)
{
	sqlite3_stmt *row = sql_start(history, "SELECT * FROM usage\n"
					       "WHERE start >= ? AND start < ? ORDER BY start",
				      NUMBER(since), NUMBER(until));
	size_t count = 0, room = 0;

	struct usage *rows __free(malloc) = NULL;

	while (sql_next(history, row)) {
		struct usage usage = {
			sql_number(row, 0), sql_number(row, 1), sql_energy(row, 2),
			sql_number(row, 5)
		};

		if (count && usage.start != rows->start) {
			take(context, rows, count);
			count = 0;
		}
		if (count == room)
			append(&rows, &room, sizeof(*rows));
		rows[count++] = usage;
	}
	if (count)
		take(context, rows, count);
}

struct workload history_workload(struct history *history, __s64 id)
{
	sqlite3_stmt *row = sql_start(history, "SELECT * FROM workload WHERE id = ?", NUMBER(id));
	struct workload workload =
		sql_next(history, row) ? sql_workload(row) : workload_named("system", "(unknown)");

	sqlite3_reset(row);
	return workload;
}

void history_narrow(struct history *history, const char *name, __s64 *since, __s64 *until)
{
	sqlite3_stmt *row = name ?
		sql_start(history, "SELECT min(start), max(end) FROM workload, day WHERE name = ?\n"
				   "AND start IN (first_day, last_day)", TEXT(name)) :
		sql_start(history, "SELECT min(start), max(end) FROM day", NUMBER(0));

	while (sql_next(history, row)) {
		*since = MAX(*since, sql_number(row, 0));
		*until = MAX(*since, MIN(*until, sql_number(row, 1)));
	}
}

__s64 history_last_row(struct history *history)
{
	return sql_run(history, "SELECT max(start) FROM usage", NUMBER(0));
}

int history_grain(struct history *history, __s64 since, __s64 until)
{
	return sql_run(history, "SELECT max(grain) FROM day WHERE end > ? AND start < ?",
		       NUMBER(since), NUMBER(until)) ?: MINUTE;
}

struct meters history_meters(struct history *history, __s64 since, __s64 until)
{
	sqlite3_stmt *row = sql_start(history, "SELECT sum(platform), sum(wall) FROM meters\n"
					       "WHERE start >= ? AND start < ?",
				      NUMBER(since), NUMBER(until));
	struct meters meters = {};

	while (sql_next(history, row))
		meters = (struct meters){ sql_number(row, 0), sql_number(row, 1) };
	return meters;
}

size_t history_gaps(struct history *history, __s64 since, __s64 until, struct gap **gaps)
{
	sqlite3_stmt *row = sql_start(history, "SELECT cause, max(start, ?1), min(end, ?2)\n"
					       "FROM gap WHERE max(end, start + 1) > ?1\n"
					       "AND start < ?2 ORDER BY start, end",
				      NUMBER(since), NUMBER(until));
	size_t count = 0;

	*gaps = NULL;
	while (sql_next(history, row)) {
		struct gap gap = { GAP_OFF, sql_number(row, 1), sql_number(row, 2) };

		for (int cause = 0; cause < NR_GAP_CAUSES; cause++) {
			if (!strcmp(sql_text(row, 0), gap_words[cause].name))
				gap.cause = cause;
		}
		*(struct gap *)append(gaps, &count, sizeof(gap)) = gap;
	}
	return count;
}
