// SPDX-License-Identifier: GPL-2.0-only
#include "lib/history/gap.h"
#include "lib/history/roster.h"
#include "push.h"

#define LINES_AT_ONCE	1024
#define LINES_COMPARED	"256"

struct push {
	struct postgres *postgres;
	struct history *history;
	__s64 number;	/* the database's, for the history */
	__s64 revision;	/* up to which it has it */
};

/* Its row stays locked, so a second push of the same history waits for this one. */
static void claim(struct push *push)
{
	struct postgres *postgres = push->postgres;
	struct pg_result *own __free(result) = NULL;

	postgres_run(postgres, "INSERT INTO aet.history (id) VALUES ($1) ON CONFLICT DO NOTHING",
		     TEXT(push->history->id));
	own = postgres_query(postgres, "SELECT number, revision FROM aet.history\n"
				       "WHERE id = $1 AND pusher = current_user FOR UPDATE",
			     TEXT(push->history->id));
	if (own && !PQntuples(own))
		postgres->error = xasprintf("another role has pushed this history to %s; %s",
					    postgres->uri, "push it as that role");
	push->number = postgres_number(own, 0, 0);
	push->revision = postgres_number(own, 0, 1);
}

/*
 * A history that is restored from a backup gives numbers anew that the database has for
 * other workloads. Returns how many the database has.
 */
static __s64 check_workloads(const struct push *push, __s64 count)
{
	struct pg_result *last __free(result) =
		postgres_query(push->postgres, "SELECT number, line FROM aet.workload\n"
					       "WHERE history = $1 ORDER BY number DESC LIMIT "
					       LINES_COMPARED, NUMBER(push->number));

	for (int i = 0; i < PQntuples(last) && !push->postgres->error; i++) {
		__s64 number = postgres_number(last, i, 0);
		const char *line = number < count ? roster_line(push->history, number) : NULL;

		/* Pruning leaves a line empty. */
		if (!line || (*line && strcmp(line, PQgetvalue(last, i, 1))))
			push->postgres->error = xasprintf("%s has workloads that %s lacks, %s; %s",
							  push->postgres->uri, push->history->path,
							  "as after a restore from a backup",
							  "the manual's fleet.md says what to do");
	}
	return PQntuples(last) ? postgres_number(last, 0, 0) + 1 : 0;
}

static void send_workloads(const struct push *push)
{
	__s64 count = roster_count(push->history);

	for (__s64 first = check_workloads(push, count); first < count; first += LINES_AT_ONCE) {
		char *lines __free(malloc) = NULL;
		size_t size;
		FILE *out;

		out = allocated(open_memstream(&lines, &size));
		for (__s64 number = first; number < MIN(count, first + LINES_AT_ONCE); number++)
			fprintf(out, "\n%s", roster_line(push->history, number));
		if (fclose(out))
			out_of_memory();
		postgres_run(push->postgres,
			     "INSERT INTO aet.workload SELECT $1, $2::bigint + place - 2, line\n"
			     "FROM unnest(string_to_array($3, E'\\n'))\n"
			     "WITH ORDINALITY AS lines (line, place) WHERE place > 1",
			     NUMBER(push->number), NUMBER(first), TEXT(lines));
	}
}

/* A quarter hour takes the place of its minutes. */
static size_t send_rows(const struct push *push)
{
	sqlite3_stmt *row = sql_start(push->history,
				      "SELECT start, seconds, cpus, platform, wall, usages\n"
				      "FROM period WHERE revision > ?", NUMBER(push->revision));
	size_t count = 0;

	for (; !push->postgres->error && sql_next(push->history, row); count++) {
		const void *usages = sqlite3_column_blob(row, 5);

		postgres_run(push->postgres, "SELECT aet.put_row($1, $2, $3, $4, $5, $6, $7)",
			     NUMBER(push->number), NUMBER(sql_number(row, 0)),
			     NUMBER(sql_number(row, 1)), NUMBER(sql_number(row, 2)),
			     NUMBER(sql_number(row, 3)), NUMBER(sql_number(row, 4)),
			     BLOB(usages, sqlite3_column_bytes(row, 5)));
	}
	sqlite3_reset(row);
	return count;
}

/* What has been pruned here stays in the database, and is no gap there. */
static void send_spans(const struct push *push)
{
	sqlite3_stmt *row = sql_start(push->history,
		"SELECT (SELECT max(end) FROM gap WHERE cause = ?1),\n"
		"group_concat(cause || ' ' || start || ' ' || end) FROM (SELECT * FROM gap\n"
		"WHERE cause != ?1 UNION ALL SELECT 'recorded', * FROM recorded)",
		TEXT(gap_causes[GAP_PRUNED].name));

	while (sql_next(push->history, row))
		postgres_run(push->postgres, "SELECT aet.put_spans($1, $2, $3)",
			     NUMBER(push->number), NUMBER(sql_number(row, 0)),
			     TEXT(sql_text(row, 1)));
}

size_t postgres_push(struct postgres *postgres, struct history *history)
{
	char *host __free(malloc) = text_escape(history->host);
	struct push push = { postgres, history };
	size_t count = 0;
	__s64 revision;

	claim(&push);
	/* All that is sent must be of one moment, however long that takes. */
	sql_script(history, "BEGIN");
	revision = sql_run(history, "SELECT revision FROM history", NUMBER(0));
	if (revision > push.revision) {
		send_workloads(&push);
		count = send_rows(&push);
		send_spans(&push);
		postgres_run(postgres,
			     "UPDATE aet.history SET host = $2, revision = $3 WHERE number = $1",
			     NUMBER(push.number), TEXT(host), NUMBER(revision));
	}
	sql_script(history, "COMMIT");
	if (!history->error)
		postgres_run(postgres, "COMMIT");
	return count;
}
