// SPDX-License-Identifier: GPL-2.0-only
/* The history's file. One that we do not know is never changed. */
#include <unistd.h>

#include "roster.h"
#include "schema.h"
#include "sql.h"

#define BUSY_MS 2000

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

/* Of the file that SQLite keeps beside it; -1 if there is none. */
static off_t size_beside(const char *path, const char *suffix)
{
	char *real __free(malloc) = realpath(path, NULL);
	char *other __free(malloc) = xasprintf("%s%s", real ?: path, suffix);
	struct stat status;

	return stat(other, &status) ? -1 : status.st_size;
}

/*
 * Readers lock through the log's files, which they may be unable to make, and which should not
 * appear beside a copy. Where those are missing, nobody has the history open to write.
 */
static bool is_at_rest(const char *path)
{
	off_t log = size_beside(path, "-wal");

	return size_beside(path, "-journal") < 0 &&
	       (log < 0 || (!log && size_beside(path, "-shm") < 0));
}

/* So that nothing in a file's name means anything to SQLite. */
static char *uri_of(const char *path, const char *query)
{
	char *uri = xcalloc(3 * strlen(path) + strlen(query) + sizeof("file:./"), 1);
	char *end = stpcpy(uri, *path == '/' ? "file:" : "file:./");

	while (*path)
		end += sprintf(end, "%%%02x", (unsigned char)*path++);
	strcpy(end, query);
	return uri;
}

static void open_file(struct history *history, const char *path, int flags)
{
	struct database *database = xcalloc(1, sizeof(*database));

	char *uri __free(malloc) = NULL;

	*history = (struct history){ .path = path, .database = database };
	stat(path, &database->opened);
	database->unlocked = flags == SQLITE_OPEN_READONLY && is_at_rest(path);
	uri = uri_of(path, database->unlocked ? "?immutable=1" : "");
	if (sqlite3_open_v2(uri, &database->db, flags | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI,
			    NULL)) {
		sql_fail(history);
		return;
	}
	sqlite3_busy_timeout(database->db, BUSY_MS);
	/* We make neither, and a file from elsewhere must not run any. */
	sqlite3_db_config(database->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
	sqlite3_db_config(database->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
	sqlite3_file_control(database->db, NULL, SQLITE_FCNTL_PERSIST_WAL, &(int){ 1 });
}

/* It stays 0 for an empty file. */
static void read_format(struct history *history)
{
	if (!sql_run(history, "SELECT count(*) FROM sqlite_master", NUMBER(0)))
		return;
	history->format = sql_run(history, "PRAGMA user_version", NUMBER(0));
	if (sql_run(history, "PRAGMA application_id", NUMBER(0)) != HISTORY_APPLICATION ||
	    history->format < 1)
		refuse(history, "is not a history of aet's", "move it aside, or name another");
	else if (history->format > HISTORY_FORMAT)
		refuse(history, "is from a newer aet", "install that again, or move it aside");
}

static void read_identity(struct history *history)
{
	sqlite3_stmt *row = sql_start(history, "SELECT id, host, revision FROM history LIMIT 1",
				      NUMBER(0));

	while (sql_next(history, row)) {
		history->id = xstrdup(sql_text(row, 0));
		history->host = xstrdup(sql_text(row, 1));
		history->revision = sql_number(row, 2);
	}
	if (history->id)
		return;
	sql_damaged(history, "it has no id");
	history->id = xstrdup("");
	history->host = xstrdup("");
}

/* A failure leaves a transaction open, which this rolls back. */
static bool end_transaction(struct history *history)
{
	sql_script(history, "COMMIT");
	if (history->database->db && !sqlite3_get_autocommit(history->database->db))
		sqlite3_exec(history->database->db, "ROLLBACK", NULL, NULL, NULL);
	if (history->error)
		roster_forget(history);
	return !history->error;
}

bool history_open_to_read(struct history *history, const char *path)
{
	open_file(history, path, SQLITE_OPEN_READONLY);
	sql_script(history, "BEGIN");
	read_format(history);
	if (!history->format)
		refuse(history, "has no history yet", "see 'systemctl status aet-record'");
	if (!history->error && history->format < HISTORY_FORMAT)
		schema_upgrade(history, false);
	read_identity(history);
	return end_transaction(history);
}

bool history_open_to_change(struct history *history, const char *path)
{
	open_file(history, path, SQLITE_OPEN_READWRITE);
	read_format(history);
	if (history->format < HISTORY_FORMAT)
		refuse(history, "is empty, or of an older format",
		       "'aet record' brings it up to date");
	read_identity(history);
	return !history->error;
}

/*
 * Move all from the log into the file, which is then whole by itself if it is moved or copied.
 * If a reader or a full disk is in the way, the log keeps it until the next time.
 */
static void empty_log(const struct database *database)
{
	sqlite3_busy_timeout(database->db, 0);
	sqlite3_wal_checkpoint_v2(database->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
	sqlite3_busy_timeout(database->db, BUSY_MS);
}

bool history_open_to_record(struct history *history, const char *path, const char *host)
{
	open_file(history, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
	/* A row's last page is half empty, so small ones save a tenth. It is for a new file. */
	sql_script(history, "PRAGMA page_size = 1024");
	read_format(history);
	/* The check alone would fill the usual 2 MB for good, and Linux caches the file anyway. */
	sql_script(history, "PRAGMA cache_size = -512");
	if (!sql_run(history, "SELECT quick_check = 'ok' FROM pragma_quick_check", NUMBER(0)))
		refuse(history, "is damaged",
		       "move it and its -wal file aside, and restore a copy or begin anew");
	/* What a reader has seen must outlast a power cut, or a counter could fall. */
	sql_script(history, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
			    "PRAGMA secure_delete = FAST; BEGIN IMMEDIATE");
	if (!history->error && history->format < HISTORY_FORMAT)
		schema_upgrade(history, true);
	sql_run(history, "UPDATE history SET host = ?1 WHERE host != ?1", TEXT(host));
	read_identity(history);
	if (!end_transaction(history))
		return false;
	empty_log(history->database);
	stat(path, &history->database->opened);
	history->database->recording = true;
	history->format = HISTORY_FORMAT;
	return true;
}

bool history_has_moved(const struct history *history)
{
	const struct stat *then = &history->database->opened;
	struct stat now;

	if (stat(history->path, &now))
		return errno == ENOENT;
	return now.st_dev != then->st_dev || now.st_ino != then->st_ino;
}

/* By the clock, so that a history that is restored from a backup repeats no revision. */
void history_begin(struct history *history)
{
	__s64 now = clock_ns(CLOCK_REALTIME) / NSEC_PER_MSEC;

	free(history->error);
	history->error = NULL;
	sql_script(history, "BEGIN IMMEDIATE");
	sql_run(history, "UPDATE history SET revision = max(revision + 1, ?)", NUMBER(now));
	history->revision = sql_run(history, "SELECT revision FROM history", NUMBER(0));
}

bool history_commit(struct history *history)
{
	roster_flush(history);
	end_transaction(history);
	empty_log(history->database);
	return !history->error;
}

/* The next file of that name must not take over the log of the one that has gone. */
static void remove_log(const char *path)
{
	char *log __free(malloc) = xasprintf("%s-wal", path);
	char *index __free(malloc) = xasprintf("%s-shm", path);

	unlink(log);
	unlink(index);
}

void history_close(struct history *history)
{
	struct database *database = history->database;

	roster_forget(history);
	if (database) {
		sql_forget_statements(history);
		if (database->recording && history_has_moved(history)) {
			sqlite3_wal_checkpoint_v2(database->db, NULL, SQLITE_CHECKPOINT_FULL, NULL,
						  NULL);
			remove_log(history->path);
		}
		sqlite3_close(database->db);
	}
	free(database);
	free(history->error);
	free(history->id);
	free(history->host);
	*history = (struct history){};
}
