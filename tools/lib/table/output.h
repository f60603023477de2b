/* SPDX-License-Identifier: GPL-2.0-only */
/* What the subcommands' reports share: quantities, flags, tables and JSON. */
#ifndef AET_OUTPUT_H
#define AET_OUTPUT_H

#include <json.h>
#include <libsmartcols.h>
#include <stdbool.h>
#include <stdio.h>

#include "lib/base/base.h"

#define CORE_ONLY	"core energy only: no L3, uncore or memory"
#define WITH_SHARES	"core energy is measured; the rest of the package, and DRAM, are shared out"
#define JSON_VERSION	1

/* Short strings are returned by value, so that a call can be an argument of printf(). */
struct phrase {
	char text[128];
};

/* A unit for people, such as mJ, that suits one value and those printed beside it. */
struct scale {
	const char *symbol;
	double factor;
	int decimals;
};

struct scale scale_for(long double value, const char *unit, bool whole);
/* With thousands separated, and without the symbol. */
struct phrase format_scaled(long double value, struct scale scale);
/* Such as "12.345 mJ". */
struct phrase format_quantity(long double value, const char *unit);
/* For programs: all the digits of a whole number, and otherwise nine decimals. */
struct phrase format_exact(long double value);
struct phrase format_flags(unsigned int flags, const char *separator);

/* Only a terminal gets colour, and only without $NO_COLOR. */
bool wants_colour(FILE *stream);

/*
 * @columns ends with NULL. A title that starts with '>' is aligned to the right.
 * Nothing is ever cut off.
 */
struct libscols_table *table_new(FILE *stream, const char *const *columns, bool headings);
struct libscols_line *table_add_line(struct libscols_table *table);
/* The text is escaped. */
__printf(3, 4) void table_set(struct libscols_line *line, int column, const char *format, ...);
/* Print and free it. */
void table_print(struct libscols_table *table);

/* Add @value to @object, and return @value. */
struct json_object *json_add(struct json_object *object, const char *key,
			     struct json_object *value);
struct json_object *json_append(struct json_object *array, struct json_object *value);
/* Escaped as by text_escape(). */
struct json_object *json_text(const char *raw);
/* NAN becomes null. */
struct json_object *json_number(long double value);
struct json_object *json_flags(unsigned int flags);
/* An object with the members that every document of ours starts with. */
struct json_object *json_document(const char *type);
/* Print and free it. */
void json_print(FILE *stream, struct json_object *object, bool one_line);

#endif
