/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one writer of tables. A command declares its columns and adds rows of cells, and the
 * table comes out as text, CSV, JSON or HTML, with whatever names it holds still text.
 */
#ifndef AET_TABLE_TABLE_H
#define AET_TABLE_TABLE_H

#include "document.h"

enum table_format { TABLE_TEXT, TABLE_CSV, TABLE_JSON, TABLE_HTML };

/* What the user has asked for. */
struct table_style {
	enum table_format format;
	const char *separator;	/* of CSV */
	const char *columns;	/* names or titles, with commas between them; or NULL */
	bool no_header;
	bool one_line;		/* of JSON */
};

enum column_type {
	COLUMN_TEXT,
	COLUMN_RIGHT,	/* text that is aligned as a number is */
	COLUMN_COUNT,
	COLUMN_AMOUNT,
	COLUMN_FLAGS,
	COLUMN_OBJECT,	/* only for JSON */
};

/* The formats that have a column unless the user names others. */
#define IN_TEXT		(BIT(TABLE_TEXT) | BIT(TABLE_HTML))
#define IN_CSV		BIT(TABLE_CSV)
#define IN_JSON		BIT(TABLE_JSON)
#define IN_DATA		(IN_CSV | IN_JSON)
#define IN_ALL		(IN_TEXT | IN_DATA)
/* As text, only if some row has something in it. */
#define IF_USED		(IN_TEXT | BIT(TABLE_HTML + 1))

struct column {
	const char *name;	/* for -o, CSV and JSON */
	const char *title;	/* for people; NULL for its name in capitals */
	enum column_type type;
	unsigned int formats;
	const char *help;
	const char *unit;	/* after its title, and after its name in CSV; or NULL */
	int decimals;		/* of an amount, for people */
	int exact_decimals;	/* for programs; 0 for format_exact()'s */
};

struct cell {
	const char *text;	/* raw bytes, or NULL if there are none */
	long double number;	/* or NAN, for which people see @text */
	unsigned int flags;	/* AET_UNAVAILABLE marks an amount that is only a part */
	struct json_object *object;	/* the table takes it over */
};

/* On a terminal. These are the parameters of ECMA-48's SGR. */
enum row_look { LOOK_PLAIN = 0, LOOK_BOLD = 1, LOOK_DIM = 2, LOOK_DOUBT = 33 };

struct table;

/* The columns and the style must outlast it. */
struct table *table_new(FILE *stream, const struct table_style *style,
			const struct column *columns, size_t count);
/* The first of the style's columns that is not among these, to be freed; or NULL. */
char *table_unknown_column(const struct table_style *style, const struct column *columns,
			   size_t count);
/*
 * For rows that are too many to keep: write and free @document now, and the rows as its last
 * member, @key. table_finish() then ends it, and needs neither.
 */
void table_stream_json(struct table *table, struct json_object *document, const char *key);
/* One cell for each of the columns, shown or not. */
void table_add_row(struct table *table, const struct cell *cells, enum row_look look);
/* Write and free it. JSON becomes the member @key of @document, which is the caller's to write. */
void table_finish(struct table *table, struct json_object *document, const char *key);

/* A cell's member for JSON, for a figure that stands outside the table. */
struct json_object *cell_json(const struct column *column, struct cell cell);

#endif
