/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * aet list has a table of each kind of thing. One array of columns drives its text,
 * its JSON, -o and --help.
 */
#ifndef AET_LIST_H
#define AET_LIST_H

#include "lib/table/output.h"

struct listing {
	struct aet *aet;
	struct aet_snapshot *snapshot;
	struct aet_topology topology;
};

enum cell_type { CELL_TEXT, CELL_NUMBER, CELL_JOULES, CELL_FLAGS };

struct cell {
	const char *text;	/* raw bytes, or NULL */
	long double number;	/* or NAN */
	unsigned int flags;	/* AET_UNAVAILABLE: the number is only a part */
};

enum column_use {
	COLUMN_DEFAULT = BIT(0),	/* the text has it without -o */
	COLUMN_JSON = BIT(1),		/* and so has JSON */
	COLUMN_SPARSE = BIT(2),		/* the text has it if some row needs it */
	COLUMN_BOTH = COLUMN_DEFAULT | COLUMN_JSON,
};

struct column {
	const char *name;	/* for -o, and in JSON */
	const char *title;
	enum cell_type type;
	enum column_use use;
	const char *help;
};

struct sheet;

/* One cell for each of the table's columns. */
void sheet_add_row(struct sheet *sheet, const struct cell *cells, bool dim);

struct table {
	const char *name;
	const struct column *columns;
	size_t nr_columns;
	void (*fill)(const struct listing *listing, struct sheet *sheet);
};

extern const struct table group_table, event_table, workload_table;

/* Add a group's own joules and flags to @sum, which starts as NAN. */
void listing_add_energy(const struct listing *listing, const struct aet_group *group,
			struct cell *sum);

#endif
