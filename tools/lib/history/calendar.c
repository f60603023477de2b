// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each local day has rows of one length: a minute, an hour, or the day. A day's age is how
 * many later ones have been recorded, so a clock that is years off for a while costs one.
 */
#include <sys/param.h>

#include "sql.h"

#define DAYS_BY_MINUTE	2
#define DAYS_BY_HOUR	185
#define DAYS_KEPT	400

static bool find_day(struct history *history, __s64 time, struct day *day)
{
	sqlite3_stmt *row = sql_start(history, "SELECT start, end, grain FROM day\n"
					       "WHERE start <= ? ORDER BY start DESC LIMIT 1",
				      NUMBER(time));

	*day = (struct day){ LLONG_MIN, LLONG_MIN, MINUTE };
	while (sql_next(history, row))
		*day = (struct day){
			sql_number(row, 0), sql_number(row, 1), MAX(sql_number(row, 2), MINUTE)
		};
	return time < day->end;
}

struct day history_day(struct history *history, __s64 time, __s64 today)
{
	struct day day;
	__s64 next;

	if (find_day(history, time, &day))
		return day;
	/* The time zone may have changed, and days must not overlap. */
	tzset();
	next = sql_run(history, "SELECT min(start) FROM day WHERE start > ?", NUMBER(time));
	day.start = MAX(local_day_start(time, 0), day.end);
	day.end = MIN(local_day_start(time, 1), next ?: LLONG_MAX);
	day.grain = today - day.end > DAY ? HOUR : MINUTE;
	sql_run(history, "INSERT INTO day VALUES (?, ?, ?)", NUMBER(day.start), NUMBER(day.end),
		NUMBER(day.grain));
	return day;
}

void day_find_row(struct day day, __s64 time, __s64 *start, __s64 *end)
{
	*start = day.grain == DAY ? day.start : time - (time - day.start) % day.grain;
	*end = day.grain == DAY ? day.end : MIN(*start + day.grain, day.end);
}

__s64 history_round_up(struct history *history, __s64 time)
{
	__s64 start, end;
	struct day day;

	if (!find_day(history, time, &day))
		return time;
	day_find_row(day, time, &start, &end);
	return start == time ? start : end;
}

static void remove_rows(struct history *history, __s64 after, __s64 end)
{
	sql_run(history, "DELETE FROM usage WHERE start > ? AND start < ?", NUMBER(after),
		NUMBER(end));
	sql_run(history, "DELETE FROM meters WHERE start > ? AND start < ?", NUMBER(after),
		NUMBER(end));
}

static void coarsen(struct history *history, struct day day)
{
	for (__s64 start, end = day.start; end < day.end && !history->error;) {
		day_find_row(day, end, &start, &end);
		sql_run(history, "INSERT INTO usage\n"
				 "SELECT ?1, workload, core, package, dram, flags\n"
				 "FROM usage WHERE start > ?1 AND start < ?2" OR_ADD_USAGE,
			NUMBER(start), NUMBER(end));
		sql_run(history, "INSERT INTO meters SELECT ?1, platform, wall FROM meters\n"
				 "WHERE start > ?1 AND start < ?2" OR_ADD_METERS,
			NUMBER(start), NUMBER(end));
		remove_rows(history, start, end);
	}
	sql_run(history, "UPDATE day SET grain = ? WHERE start = ?", NUMBER(day.grain),
		NUMBER(day.start));
}

/* The start of the oldest of the last @count days. 0 if there are not so many. */
static __s64 oldest_of(struct history *history, __s64 today, int count)
{
	return sql_run(history, "SELECT start FROM day WHERE start <= ? ORDER BY start DESC\n"
				"LIMIT 1 OFFSET ?", NUMBER(today), NUMBER(count - 1));
}

/* One day at most, which keeps a transaction small. */
static void coarsen_one(struct history *history, __s64 before, int grain)
{
	__s64 start = sql_run(history, "SELECT max(start) + 1 FROM day\n"
				       "WHERE start < ? AND grain < ?",
			      NUMBER(before), NUMBER(grain));
	struct day day;

	if (!start || !find_day(history, start - 1, &day))
		return;
	day.grain = grain;
	coarsen(history, day);
}

void history_roll_up(struct history *history, __s64 today)
{
	__s64 kept = oldest_of(history, today, DAYS_KEPT);

	if (kept && sql_run(history, "SELECT 1 FROM day WHERE start < ?", NUMBER(kept))) {
		sql_run(history, "DELETE FROM day WHERE start < ?", NUMBER(kept));
		remove_rows(history, LLONG_MIN, kept);
		sql_run(history, "DELETE FROM gap WHERE end < ?", NUMBER(kept));
		sql_run(history, "DELETE FROM workload WHERE last_day < ?\n"
				 "AND id NOT IN (SELECT workload FROM series)", NUMBER(kept));
	}
	coarsen_one(history, oldest_of(history, today, DAYS_BY_HOUR), DAY);
	coarsen_one(history, oldest_of(history, today, DAYS_BY_MINUTE), HOUR);
}
