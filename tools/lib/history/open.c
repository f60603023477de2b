// SPDX-License-Identifier: GPL-2.0-only
/* The history's file and its tables. One that we do not know is never changed. */
#include <errno.h>
#include <unistd.h>

#include "sql.h"

#define VERSION		1
/* "AETh" */
#define APPLICATION	1095062632
#define BUSY_MS		2000

#define LITERAL(text)	#text
#define STRING(macro)	LITERAL(macro)

static const char schema[] =
	"BEGIN;"
	"PRAGMA application_id = " STRING(APPLICATION) ";"
	"PRAGMA user_version = " STRING(VERSION) ";"
	"CREATE TABLE workload (id INTEGER PRIMARY KEY, kind TEXT, name TEXT, user TEXT,\n"
	"namespace TEXT, first_day INTEGER, last_day INTEGER);"
	"CREATE INDEX workload_by_name ON workload (name);"
	"CREATE TABLE usage (start INTEGER, workload INTEGER, core INTEGER, package INTEGER,\n"
	"dram INTEGER, flags INTEGER, PRIMARY KEY (start, workload)) WITHOUT ROWID;"
	"CREATE TABLE meters (start INTEGER PRIMARY KEY, platform INTEGER, wall INTEGER);"
	"CREATE TABLE day (start INTEGER PRIMARY KEY, end INTEGER, grain INTEGER);"
	"CREATE TABLE gap (cause TEXT, start INTEGER, end INTEGER);"
	"CREATE INDEX gap_by_end ON gap (end);"
	"CREATE TABLE series (workload INTEGER, cgroup TEXT, pod TEXT, container TEXT,\n"
	"core INTEGER, package INTEGER, dram INTEGER, shared INTEGER, born INTEGER, used INTEGER,\n"
	"PRIMARY KEY (workload, cgroup)) WITHOUT ROWID;"
	"CREATE TABLE totals (clock INTEGER, platform INTEGER, wall INTEGER);"
	"INSERT INTO totals VALUES (0, 0, 0);"
	"CREATE TABLE mark (boot TEXT, epoch TEXT, uptime INTEGER, realtime INTEGER,\n"
	"following INTEGER, orderly INTEGER);"
	"CREATE TABLE counter (kind INTEGER, package INTEGER, id INTEGER, value INTEGER);"
	"COMMIT;";

bool history_exists(void)
{
	return !access(HISTORY_FILE, F_OK) || errno == EACCES;
}

static void refuse(struct history *history, const char *what, const char *cure)
{
	if (history->error)
		return;
	history->error = xasprintf("%s %s; %s", history->path, what, cure);
	history->refused = true;
}

/* Returns whether it is empty. */
static bool open_file(struct history *history, const char *path, int flags)
{
	int keep = 1;

	*history = (struct history){ .path = path };
	if (sqlite3_open_v2(path, &history->db, flags | SQLITE_OPEN_NOMUTEX, NULL))
		sql_fail(history);
	sqlite3_busy_timeout(history->db, BUSY_MS);
	/* Those who may only read cannot make the log's files. */
	if (!history->error)
		sqlite3_file_control(history->db, NULL, SQLITE_FCNTL_PERSIST_WAL, &keep);
	if (!sql_run(history, "SELECT count(*) FROM sqlite_master", NUMBER(0)))
		return true;
	if (sql_run(history, "PRAGMA application_id", NUMBER(0)) != APPLICATION)
		refuse(history, "is not a history of aet's", "move it aside, or name another");
	else if (sql_run(history, "PRAGMA user_version", NUMBER(0)) != VERSION)
		refuse(history, "is from a newer aet", "install that again, or move it aside");
	return false;
}

bool history_open_to_write(struct history *history, const char *path)
{
	bool empty = open_file(history, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);

	if (!sql_run(history, "SELECT quick_check = 'ok' FROM pragma_quick_check", NUMBER(0)))
		refuse(history, "is damaged",
		       "move it and its -wal file aside, and restore a copy or begin anew");
	/* What a reader has seen must outlast a power cut, or a counter could fall. */
	sql_script(history, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
			    "PRAGMA journal_size_limit = 4194304");
	if (empty)
		sql_script(history, schema);
	return !history->error;
}

bool history_open_to_read(struct history *history, const char *path)
{
	if (open_file(history, path, SQLITE_OPEN_READONLY))
		refuse(history, "has no history yet", "see 'systemctl status aet-record'");
	sql_script(history, "BEGIN");
	return !history->error;
}

void history_begin(struct history *history)
{
	free(history->error);
	history->error = NULL;
	sql_script(history, "BEGIN IMMEDIATE");
}

bool history_commit(struct history *history)
{
	bool ended;

	sql_script(history, "COMMIT");
	ended = sqlite3_get_autocommit(history->db);
	if (!ended)
		sqlite3_exec(history->db, "ROLLBACK", NULL, NULL, NULL);
	return !history->error;
}

void history_close(struct history *history)
{
	sql_forget_statements(history);
	if (history->db)
		sqlite3_close(history->db);
	free(history->error);
	*history = (struct history){};
}
