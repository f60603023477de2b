/* SPDX-License-Identifier: GPL-2.0-only */
/* Statements on the history's database, for the files of this folder. */
#ifndef AET_HISTORY_SQL_H
#define AET_HISTORY_SQL_H

#include <sqlite3.h>
#include <sys/stat.h>

#include "history.h"
#include "lib/energy/energy.h"
#include "lib/workload/workload.h"

struct database {
	sqlite3 *db;
	struct stat opened;	/* the file, as it was then */
	bool unlocked;		/* it is read without locks, as nobody was writing to it */
	bool recording;
	/* For one whose roster is elsewhere: a block's lines, to be freed; or NULL. */
	char *(*read_block)(struct history *history, __s64 first);
	struct statement *statements;
	size_t nr_statements;
};

struct sql_value {
	const void *data;
	__s64 number;
	bool is_blob;
};

/* A value for each parameter of the statement. NUMBER(0) will do where it has none. */
#define NUMBER(value)		{ NULL, value, false }
#define TEXT(value)		{ value, 0, false }
#define BLOB(data, size)	{ data, size, true }

/* @text must be a literal, as its statement is kept under its address. */
#define sql_start(history, text, ...) \
	sql_bind(history, text, (const struct sql_value[]){ __VA_ARGS__ })
#define sql_run(history, text, ...) \
	sql_run_with(history, text, (const struct sql_value[]){ __VA_ARGS__ })

sqlite3_stmt *sql_bind(struct history *history, const char *text, const struct sql_value *values);
/* Returns whether there is another row. */
bool sql_next(struct history *history, sqlite3_stmt *statement);
/* Run it to its end. Returns the first field of its first row, or else 0. */
__s64 sql_run_with(struct history *history, const char *text, const struct sql_value *values);
void sql_script(struct history *history, const char *text);
void sql_forget_statements(struct history *history);

/* These make it the history's error, unless it has one. This takes up SQLite's last failure. */
void sql_fail(struct history *history);
__printf(2, 3) void sql_damaged(struct history *history, const char *format, ...);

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
		sql_number(row, first), sql_number(row, first + 1), sql_number(row, first + 2), 0
	};
}

#endif
