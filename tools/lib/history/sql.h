/* SPDX-License-Identifier: GPL-2.0-only */
/* For the files of this folder. */
#ifndef AET_HISTORY_SQL_H
#define AET_HISTORY_SQL_H

#include <sqlite3.h>

#include "history.h"

struct sql_value {
	const char *text;
	__s64 number;
};

/* A value for each parameter of the statement. NUMBER(0) will do where it has none. */
#define NUMBER(value)	{ NULL, value }
#define TEXT(value)	{ value, 0 }
#define ATTR(workload, name) TEXT(workload_get(workload, ATTR_##name))

/* @text must be a literal, as its statement is kept under its address. */
#define sql_start(history, text, ...) \
	sql_bind(history, text, (const struct sql_value[]){ __VA_ARGS__ })
#define sql_run(history, text, ...) \
	sql_run_with(history, text, (const struct sql_value[]){ __VA_ARGS__ })

#define ADD_ENERGY	"core = core + excluded.core, package = package + excluded.package, " \
			"dram = dram + excluded.dram"
#define OR_ADD_USAGE	" ON CONFLICT (start, workload) DO UPDATE " \
			"SET flags = flags | excluded.flags, " ADD_ENERGY
#define OR_ADD_METERS	" ON CONFLICT (start) DO UPDATE " \
			"SET platform = platform + excluded.platform, wall = wall + excluded.wall"

sqlite3_stmt *sql_bind(struct history *history, const char *text, const struct sql_value *values);
/* Returns whether there is another row. */
bool sql_next(struct history *history, sqlite3_stmt *statement);
/* Run it to its end. Returns the first field of its first row, or else 0. */
__s64 sql_run_with(struct history *history, const char *text, const struct sql_value *values);
void sql_script(struct history *history, const char *text);
void sql_forget_statements(struct history *history);
/* Take up SQLite's last failure, unless there is an error already. */
void sql_fail(struct history *history);

/* From those of its fields that have the names of attributes. To be freed. */
struct workload sql_workload(sqlite3_stmt *row);

static inline __s64 sql_number(sqlite3_stmt *row, int field)
{
	return sqlite3_column_int64(row, field);
}

static inline const char *sql_text(sqlite3_stmt *row, int field)
{
	return (const char *)sqlite3_column_text(row, field) ?: "";
}

static inline struct energy sql_energy(sqlite3_stmt *row, int first)
{
	return (struct energy){
		sql_number(row, first), sql_number(row, first + 1), sql_number(row, first + 2)
	};
}

/* calendar.c */
struct day {
	__s64 start, end;
	int grain;	/* the seconds that each of its rows stands for */
};

/* The day that has @time. If it is new, its grain suits its age at @today. */
struct day history_day(struct history *history, __s64 time, __s64 today);
/* Where the row for @time starts and ends. */
void day_find_row(struct day day, __s64 time, __s64 *start, __s64 *end);

/* series.c */
void series_add(struct history *history, const struct use *use, __s64 workload);
void series_rename(struct history *history, const struct use *use, __s64 former, __s64 workload);
void series_advance(struct history *history, const struct entry *entry);

#endif
