// SPDX-License-Identifier: GPL-2.0-only
#include "scan.h"
#include "sql.h"

#define BATCH_SIZE	(256 << 10)
/* A day of format 1, on which the clocks went back, and to spare. */
#define LONGEST_ROW	(2 * DAY)
#define LAST_TIME	(1LL << 40)

struct fetched {
	struct history_row row;
	void *data;
	size_t size;
};

struct history_scan history_scan(struct history *history, __s64 since, __s64 until)
{
	return (struct history_scan){ .history = history, .since = since, .until = until };
}

static void drop_fetched(struct history_scan *scan)
{
	while (scan->nr_fetched)
		free(scan->fetched[--scan->nr_fetched].data);
	free(scan->fetched);
	scan->fetched = NULL;
	scan->next = 0;
}

static struct fetched take_row(struct history *history, sqlite3_stmt *row)
{
	__s64 start = sql_number(row, 0), seconds = sql_number(row, 1);
	const void *data = sqlite3_column_blob(row, 5);
	size_t size = sqlite3_column_bytes(row, 5);

	if (start < -DAY || start > LAST_TIME || seconds <= 0 || seconds > LONGEST_ROW) {
		sql_damaged(history, "a row of %lld s starts at %lld", seconds, start);
		return (struct fetched){};
	}
	return (struct fetched){
		.row = {
			.start = start, .end = start + seconds, .cpus = sql_number(row, 2),
			.meters = { sql_number(row, 3), sql_number(row, 4) },
		},
		.data = memcpy(xcalloc(size + 1, 1), data ?: "", size), .size = size,
	};
}

/* Whole quarter hours, since the recorder may sum one's minutes before the next batch. */
static void fetch(struct history_scan *scan)
{
	sqlite3_stmt *row = sql_start(scan->history,
		"SELECT start, seconds, cpus, platform, wall, usages FROM period\n"
		"WHERE start >= ? AND start < ? ORDER BY start",
		NUMBER(scan->since), NUMBER(scan->until));
	__s64 quarter = 0;
	size_t size = 0;

	drop_fetched(scan);
	scan->since = scan->until;
	while (sql_next(scan->history, row)) {
		struct fetched *one;

		if (size > BATCH_SIZE && sql_number(row, 0) / QUARTER_HOUR != quarter) {
			scan->since = quarter_of(sql_number(row, 0));
			sqlite3_reset(row);
			return;
		}
		one = append(&scan->fetched, &scan->nr_fetched, sizeof(*one));
		*one = take_row(scan->history, row);
		quarter = one->row.start / QUARTER_HOUR;
		size += sizeof(*one) + one->size;
	}
}

const struct history_row *history_next_row(struct history_scan *scan)
{
	const struct fetched *next;

	if (scan->next == scan->nr_fetched && scan->since < scan->until)
		fetch(scan);
	if (scan->next == scan->nr_fetched || scan->history->error)
		return NULL;
	next = &scan->fetched[scan->next++];
	free_row(&scan->row);
	scan->row = next->row;
	if (row_unpack(&scan->row, next->data, next->size))
		return &scan->row;
	sql_damaged(scan->history, "the row of %s is unreadable",
		    format_moment(next->row.start, MOMENT_FORMAT).text);
	return NULL;
}

void free_history_scan(struct history_scan *scan)
{
	drop_fetched(scan);
	free_row(&scan->row);
}

bool scan_find_row(struct history *history, __s64 time, __s64 *start, __s64 *end)
{
	sqlite3_stmt *row = sql_start(history, "SELECT start, start + seconds FROM period\n"
					       "WHERE start <= ? ORDER BY start DESC LIMIT 1",
				      NUMBER(time));

	*end = LLONG_MIN;
	while (sql_next(history, row)) {
		*start = sql_number(row, 0);
		*end = sql_number(row, 1);
	}
	return time < *end;
}

__s64 history_round_down(struct history *history, __s64 time)
{
	__s64 start, end;

	return scan_find_row(history, time, &start, &end) ? start : time;
}

__s64 history_round_up(struct history *history, __s64 time)
{
	__s64 start, end;

	return scan_find_row(history, time, &start, &end) && start != time ? end : time;
}

int history_grain(struct history *history, __s64 since, __s64 until)
{
	since = history_round_down(history, since);
	return sql_run(history, "SELECT max(seconds) FROM period WHERE start >= ? AND start < ?",
		       NUMBER(since), NUMBER(until)) ?: MINUTE;
}

bool history_extent(struct history *history, __s64 *since, __s64 *until)
{
	__s64 last;

	scan_find_row(history, LLONG_MAX, &last, until);
	*since = sql_run(history, "SELECT min(start) FROM period", NUMBER(0));
	*until = MAX(*until, *since);
	return *since < *until;
}
