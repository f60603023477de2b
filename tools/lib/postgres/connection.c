// SPDX-License-Identifier: GPL-2.0-only
#include <endian.h>

#include "connection.h"

#define FORMAT		1
#define MAX_PARAMETERS	8

bool postgres_is_uri(const char *text)
{
	return starts_with(text, "postgresql://") || starts_with(text, "postgres://");
}

/* libpq's messages can have several lines, of which the first has the cause. */
static void fail(struct postgres *postgres, const char *cause, const char *cure)
{
	postgres->error = xasprintf("the database %s cannot be used: %.*s; %s", postgres->uri,
				    (int)strcspn(cause, "\n"), cause, cure);
}

static void fail_with(struct postgres *postgres, const struct pg_result *result)
{
	const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE) ?: "";
	const char *cure = "check the server and its log";

	if (!strcmp(state, "42P01") || !strcmp(state, "3F000"))
		cure = "make its tables with fleet.sql";
	else if (!strcmp(state, "42501"))
		cure = "a server's role needs aet_host, and one for reports aet_reader";
	fail(postgres, PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY) ?:
		       PQerrorMessage(postgres->connection), cure);
}

struct pg_result *postgres_query_with(struct postgres *postgres, const char *text,
				      const struct sql_value *values, size_t count)
{
	int sizes[MAX_PARAMETERS], binary[MAX_PARAMETERS];
	struct phrase numbers[MAX_PARAMETERS];
	const char *data[MAX_PARAMETERS];
	struct pg_result *result;

	if (postgres->error)
		return NULL;
	for (size_t i = 0; i < count; i++) {
		snprintf(numbers[i].text, sizeof(numbers[i].text), "%lld", values[i].number);
		data[i] = values[i].data ?: values[i].is_blob ? "" : numbers[i].text;
		sizes[i] = values[i].number;
		binary[i] = values[i].is_blob;
	}
	result = PQexecParams(postgres->connection, text, count, NULL, data, sizes, binary, true);
	if (PQresultStatus(result) == PGRES_COMMAND_OK || PQresultStatus(result) == PGRES_TUPLES_OK)
		return result;
	fail_with(postgres, result);
	PQclear(result);
	return NULL;
}

__s64 postgres_number(const struct pg_result *result, int row, int field)
{
	__u64 value = 0;

	if (row < PQntuples(result) && PQgetlength(result, row, field) == sizeof(value))
		memcpy(&value, PQgetvalue(result, row, field), sizeof(value));
	return be64toh(value);
}

/* Neither refusal repeats the URI, which may have a password in it. */
static void check_uri(struct postgres *postgres)
{
	PQconninfoOption *options =
		postgres_is_uri(postgres->uri) ? PQconninfoParse(postgres->uri, NULL) : NULL;

	if (!options)
		postgres->error = xasprintf("the database's URI is malformed; %s",
					    "write it as postgresql://ROLE@HOST/DATABASE");
	for (const PQconninfoOption *option = options; option && option->keyword; option++) {
		if (option->val && *option->dispchar == '*' && !postgres->error)
			postgres->error = xasprintf("the database's URI has a password, %s; %s",
						    "which every user can see in the list of processes",
						    "put it in ~/.pgpass, or in the file that PGPASSFILE names");
	}
	PQconninfoFree(options);
}

bool postgres_open(struct postgres *postgres, const char *uri, bool reader)
{
	/* A server that has gone silent must not hold a timer's job for good. The URI overrides. */
	static const char *const keys[] = {
		"connect_timeout", "keepalives_idle", "tcp_user_timeout", "application_name",
		"dbname", "client_encoding", NULL
	};
	struct pg_result *format __free(result) = NULL;
	const char *const values[] = { "10", "30", "60000", "aet", uri, "UTF8", NULL };

	*postgres = (struct postgres){ .uri = uri };
	check_uri(postgres);
	if (postgres->error)
		return false;
	postgres->connection = PQconnectdbParams(keys, values, true);
	if (PQstatus(postgres->connection) != CONNECTION_OK)
		fail(postgres, PQerrorMessage(postgres->connection),
		     "check the server, the role and its password");
	postgres_run(postgres,
		     reader ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" : "BEGIN");
	format = postgres_query(postgres, "SELECT version FROM aet.format");
	if (format && postgres_number(format, 0, 0) != FORMAT)
		fail(postgres, "its tables are from a newer aet", "upgrade aet");
	return !postgres->error;
}

void postgres_close(struct postgres *postgres)
{
	PQfinish(postgres->connection);
	free(postgres->error);
	*postgres = (struct postgres){};
}
