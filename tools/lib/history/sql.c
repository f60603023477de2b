// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <string.h>

#include "sql.h"

struct statement {
	const char *text;
	sqlite3_stmt *prepared;
};

void sql_damaged(struct history *history, const char *format, ...)
{
	char *cause __free(malloc) = NULL;
	va_list args;

	if (history->error)
		return;
	va_start(args, format);
	cause = vformat(format, args);
	va_end(args);
	history->error = xasprintf("the history %s is damaged: %s; %s", history->path, cause,
				   "move it and its -wal file aside, and restore a copy or begin anew");
	history->refused = true;
}

void sql_fail(struct history *history)
{
	sqlite3 *db = history->database->db;
	int code = sqlite3_errcode(db), error = sqlite3_system_errno(db);
	const char *cause = sqlite3_errmsg(db), *cure = "check its disk";

	if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR)
		sql_damaged(history, "%s", cause);
	if (history->error)
		return;
	if (code == SQLITE_CANTOPEN && error)
		cause = strerror(error);
	if (code == SQLITE_BUSY)
		cure = "close the program that has locked it";
	else if (code == SQLITE_FULL || error == ENOSPC)
		cure = "make room on its disk";
	else if (error == ENOENT)
		cure = "'systemctl enable --now aet-record' starts one";
	else if (error == EACCES || code == SQLITE_READONLY)
		cure = "use sudo, or join the group " HISTORY_GROUP;
	history->error = xasprintf("the history %s cannot be used: %s; %s", history->path, cause,
				   cure);
}

/* Without locks, only this tells that a recorder has started to write under our eyes. */
static void check_unchanged(struct history *history)
{
	const struct stat *then = &history->database->opened;
	struct stat now;

	if (!history->error && history->database->unlocked && !stat(history->path, &now) &&
	    memcmp(&now.st_mtim, &then->st_mtim, sizeof(now.st_mtim)))
		history->error = xasprintf("the history %s changed as it was read; try again",
					   history->path);
}

static sqlite3_stmt *prepare(struct history *history, const char *text)
{
	struct database *database = history->database;
	struct statement *kept;
	sqlite3_stmt *prepared;

	for (size_t i = 0; i < database->nr_statements; i++) {
		if (database->statements[i].text == text)
			return database->statements[i].prepared;
	}
	if (sqlite3_prepare_v2(database->db, text, -1, &prepared, NULL)) {
		sql_fail(history);
		return NULL;
	}
	kept = append(&database->statements, &database->nr_statements, sizeof(*kept));
	*kept = (struct statement){ text, prepared };
	return prepared;
}

sqlite3_stmt *sql_bind(struct history *history, const char *text, const struct sql_value *values)
{
	sqlite3_stmt *statement = history->error ? NULL : prepare(history, text);

	sqlite3_reset(statement);
	for (int i = 0; i < sqlite3_bind_parameter_count(statement); i++) {
		if (values[i].is_blob)
			sqlite3_bind_blob(statement, i + 1, values[i].data, values[i].number,
					  SQLITE_STATIC);
		else if (values[i].data)
			sqlite3_bind_text(statement, i + 1, values[i].data, -1, SQLITE_STATIC);
		else
			sqlite3_bind_int64(statement, i + 1, values[i].number);
	}
	return statement;
}

bool sql_next(struct history *history, sqlite3_stmt *statement)
{
	int result = history->error ? SQLITE_DONE : sqlite3_step(statement);

	if (result == SQLITE_ROW)
		return true;
	check_unchanged(history);
	if (result != SQLITE_DONE)
		sql_fail(history);
	sqlite3_reset(statement);
	return false;
}

__s64 sql_run_with(struct history *history, const char *text, const struct sql_value *values)
{
	sqlite3_stmt *statement = sql_bind(history, text, values);
	__s64 first;

	if (!sql_next(history, statement))
		return 0;
	first = sql_number(statement, 0);
	while (sql_next(history, statement))
		;
	return first;
}

void sql_script(struct history *history, const char *text)
{
	if (!history->error && sqlite3_exec(history->database->db, text, NULL, NULL, NULL))
		sql_fail(history);
}

void sql_forget_statements(struct history *history)
{
	struct database *database = history->database;

	while (database->nr_statements)
		sqlite3_finalize(database->statements[--database->nr_statements].prepared);
	free(database->statements);
	database->statements = NULL;
}

struct workload sql_workload(sqlite3_stmt *row)
{
	struct workload workload = {};

	for (int i = 0; i < sqlite3_column_count(row); i++) {
		int attribute = attribute_find(sqlite3_column_name(row, i));

		if (attribute >= 0)
			workload_set(&workload, attribute, "%s", sql_text(row, i));
	}
	return workload;
}
