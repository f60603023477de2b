/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The histories that a bill is made from, sorted out so that each time of each counts once.
 * Only one is open at a time, so neither memory nor descriptors limit their number.
 */
#ifndef AET_BILL_FLEET_H
#define AET_BILL_FLEET_H

#include "lib/history/coverage.h"

/* A history, or a copy of one. */
struct source {
	char *path, *id, *host;
	struct postgres *postgres;	/* that has it under @number; NULL for a file */
	__s64 number;
	__s64 revision;
	__s64 since, until;	/* of its rows */
	__s64 begins;		/* with its first record */
};

/* The time that is taken from a source. */
struct piece {
	const struct source *source;
	__s64 since, until;
};

/* All the histories of one host's name. */
struct server {
	const char *name;
	struct piece *pieces;	/* in the order of time */
	size_t nr_pieces;
	struct coverage coverage;
};

struct fleet {
	struct source *sources;
	size_t nr_sources;
	struct server *servers;	/* in the order of their names */
	size_t nr_servers;
	char *error;		/* the first */

	struct postgres **databases;
	size_t nr_databases;
	struct history history;
	char *open_path;
};

/* Add all that @place has: a file, a folder of them, or a database's URI. */
void fleet_add(struct fleet *fleet, const char *place);
/* Make the servers, after the last fleet_add(). */
void fleet_settle(struct fleet *fleet);
/* It lasts until the next call. NULL after any error. */
struct history *fleet_open(struct fleet *fleet, const struct source *source);
void fleet_close(struct fleet *fleet);
/* Takes over @error, which may be NULL. */
void fleet_fail(struct fleet *fleet, char *error);
/* Work out each server's coverage of the period, and return their sum, which has no gaps. */
struct coverage fleet_cover(struct fleet *fleet, __s64 since, __s64 until, __s64 now);
void free_fleet(struct fleet *fleet);

#endif
