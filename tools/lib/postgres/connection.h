/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A connection to a fleet's database, whose tables dist/fleet.sql makes. After a failure every
 * call does nothing; check @error at the end.
 */
#ifndef AET_POSTGRES_CONNECTION_H
#define AET_POSTGRES_CONNECTION_H

#include <libpq-fe.h>

#include "lib/history/sql.h"

struct postgres {
	const char *uri;	/* it has no password, so it may be shown */
	PGconn *connection;
	char *error;		/* the cause, a semicolon, the cure */
};

bool postgres_is_uri(const char *text);
/* It then has one transaction open, in which a @reader sees all as it was at one moment. */
bool postgres_open(struct postgres *postgres, const char *uri, bool reader);
/* What has not been committed is dropped. */
void postgres_close(struct postgres *postgres);

/* With a NUMBER(), TEXT() or BLOB() for each parameter. The result is binary, or NULL. */
#define postgres_query(postgres, text, ...)						\
	postgres_query_with(postgres, text, (const struct sql_value[]){ __VA_ARGS__ },	\
			    sizeof((const struct sql_value[]){ __VA_ARGS__ }) /		\
			    sizeof(struct sql_value))
/* The same, for a statement that gives nothing. */
#define postgres_run(...) PQclear(postgres_query(__VA_ARGS__))

struct pg_result *postgres_query_with(struct postgres *postgres, const char *text,
				      const struct sql_value *values, size_t count);
/* Of a bigint; 0 if there is none there. */
__s64 postgres_number(const struct pg_result *result, int row, int field);

static inline void free_result(struct pg_result **result)
{
	PQclear(*result);
}

#endif
