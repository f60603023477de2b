// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <string.h>

#include "sql.h"

struct statement {
	const char *text;
	sqlite3_stmt *prepared;
};

void sql_fail(struct history *history)
{
	int code = sqlite3_errcode(history->db), error = sqlite3_system_errno(history->db);
	const char *cause = sqlite3_errmsg(history->db), *cure = "check its disk";

	if (history->error)
		return;
	history->refused = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR;
	if (code == SQLITE_CANTOPEN && error)
		cause = strerror(error);
	if (history->refused)
		cure = "move it and its -wal file aside, and restore a copy or begin anew";
	else if (code == SQLITE_BUSY)
		cure = "close the program that has locked it";
	else if (code == SQLITE_FULL || error == ENOSPC)
		cure = "make room on its disk";
	else if (error == ENOENT)
		cure = "'systemctl enable --now aet-record' starts one";
	else if (error == EACCES || code == SQLITE_READONLY)
		cure = "use sudo, or join the group " HISTORY_GROUP;
	history->error = xasprintf("the history %s %s: %s; %s", history->path,
				   history->refused ? "is damaged" : "cannot be used", cause, cure);
}

static sqlite3_stmt *prepare(struct history *history, const char *text)
{
	struct statement *kept;
	sqlite3_stmt *prepared;

	for (size_t i = 0; i < history->nr_statements; i++) {
		if (history->statements[i].text == text)
			return history->statements[i].prepared;
	}
	if (sqlite3_prepare_v2(history->db, text, -1, &prepared, NULL)) {
		sql_fail(history);
		return NULL;
	}
	kept = append(&history->statements, &history->nr_statements, sizeof(*kept));
	*kept = (struct statement){ text, prepared };
	return prepared;
}

sqlite3_stmt *sql_bind(struct history *history, const char *text, const struct sql_value *values)
{
	sqlite3_stmt *statement = history->error ? NULL : prepare(history, text);

	sqlite3_reset(statement);
	for (int i = 0; i < sqlite3_bind_parameter_count(statement); i++) {
		if (values[i].text)
			sqlite3_bind_text(statement, i + 1, values[i].text, -1, SQLITE_STATIC);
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
	if (!history->error && sqlite3_exec(history->db, text, NULL, NULL, NULL))
		sql_fail(history);
}

void sql_forget_statements(struct history *history)
{
	while (history->nr_statements)
		sqlite3_finalize(history->statements[--history->nr_statements].prepared);
	free(history->statements);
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
