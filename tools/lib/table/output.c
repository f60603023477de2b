// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "output.h"

/* Each unit's scales, from the largest down. */
static const struct {
	const char *unit;
	struct scale scale;
} scales[] = {
	{ "joules", { "MJ", 1e6, 3 } },
	{ "joules", { "kJ", 1e3, 3 } },
	{ "joules", { "J", 1, 3 } },
	{ "joules", { "mJ", 0.001, 3 } },
	{ "watts", { "W", 1, 3 } },
	{ "watts", { "mW", 0.001, 3 } },
	{ "seconds", { "s", 1, 3 } },
	{ "seconds", { "ms", 0.001, 3 } },
	{ "nanofarads", { "nF", 1, 3 } },
	{ "percent", { "%", 1, 1 } },
	{ "ratio", { "", 1, 2 } },
};

struct scale scale_for(long double value, const char *unit, bool whole)
{
	struct scale scale = { unit, 1, whole ? 0 : 3 };
	long double size = isnan(value) || !value ? 1 : fabsl(value);

	for (size_t i = 0; i < ARRAY_SIZE(scales); i++) {
		if (strcmp(unit, scales[i].unit))
			continue;
		scale = scales[i].scale;
		if (size >= scale.factor)
			break;
	}
	return scale;
}

/* printf() would separate thousands only in some locales, and then change the point too. */
struct phrase format_scaled(long double value, struct scale scale)
{
	struct phrase phrase;
	char plain[64], *out = phrase.text;
	const char *in = plain;

	snprintf(plain, sizeof(plain), "%.*Lf", scale.decimals, value / scale.factor);
	if (*in == '-')
		*out++ = *in++;
	for (size_t left = strspn(in, "0123456789"); left--;) {
		*out++ = *in++;
		if (left && left % 3 == 0)
			*out++ = ',';
	}
	stpcpy(out, in);
	return phrase;
}

struct phrase format_quantity(long double value, const char *unit)
{
	struct scale scale = scale_for(value, unit, false);
	struct phrase phrase = format_scaled(value, scale);
	size_t length = strlen(phrase.text);

	if (*scale.symbol)
		snprintf(phrase.text + length, sizeof(phrase.text) - length, " %s", scale.symbol);
	return phrase;
}

struct phrase format_exact(long double value)
{
	struct phrase phrase;

	snprintf(phrase.text, sizeof(phrase.text), "%.*Lf", value == floorl(value) ? 0 : 9, value);
	return phrase;
}

struct phrase format_flags(unsigned int flags, const char *separator)
{
	struct phrase phrase = {};
	char *out = phrase.text;

	for (unsigned int flag = 1; aet_flag_name(flag); flag <<= 1) {
		if (flags & flag)
			out += sprintf(out, "%.2s%s", *phrase.text ? separator : "",
				       aet_flag_name(flag));
	}
	return phrase;
}

bool wants_colour(FILE *stream)
{
	return isatty(fileno(stream)) && !*(getenv("NO_COLOR") ?: "") &&
	       strcmp(getenv("TERM") ?: "dumb", "dumb");
}

struct libscols_table *table_new(FILE *stream, const char *const *columns, bool headings)
{
	struct libscols_table *table = allocated(scols_new_table());

	scols_table_set_stream(table, stream);
	scols_table_set_termforce(table, SCOLS_TERMFORCE_NEVER);
	scols_table_set_column_separator(table, "  ");
	scols_table_enable_colors(table, wants_colour(stream));
	scols_table_enable_noheadings(table, !headings);
	for (; *columns; columns++) {
		bool right = **columns == '>';

		allocated(scols_table_new_column(table, *columns + right, 0,
						 right ? SCOLS_FL_RIGHT : 0));
	}
	return table;
}

struct libscols_line *table_add_line(struct libscols_table *table)
{
	return allocated(scols_table_new_line(table, NULL));
}

void table_set(struct libscols_line *line, int column, const char *format, ...)
{
	va_list args;
	char *raw;

	va_start(args, format);
	raw = vformat(format, args);
	va_end(args);
	scols_line_refer_data(line, column, text_escape(raw));
	free(raw);
}

void table_print(struct libscols_table *table)
{
	scols_print_table(table);
	scols_unref_table(table);
}

struct json_object *json_add(struct json_object *object, const char *key,
			     struct json_object *value)
{
	if (json_object_object_add(object, key, value))
		allocated(NULL);
	return value;
}

struct json_object *json_append(struct json_object *array, struct json_object *value)
{
	if (json_object_array_add(array, value))
		allocated(NULL);
	return value;
}

struct json_object *json_text(const char *raw)
{
	char *text __free(malloc) = text_escape(raw);

	return json_object_new_string(text);
}

struct json_object *json_number(long double value)
{
	return isfinite(value) ? json_object_new_double_s(value, format_exact(value).text) : NULL;
}

struct json_object *json_flags(unsigned int flags)
{
	struct json_object *array = json_object_new_array();

	for (unsigned int flag = 1; aet_flag_name(flag); flag <<= 1) {
		if (flags & flag)
			json_append(array, json_text(aet_flag_name(flag)));
	}
	return array;
}

struct json_object *json_document(const char *type)
{
	struct json_object *object;

	/* The default hash wants a random seed, which can take long soon after boot. */
	json_global_set_string_hash(JSON_C_STR_HASH_PERLLIKE);
	object = json_object_new_object();
	json_add(object, "version", json_number(JSON_VERSION));
	json_add(object, "type", json_text(type));
	json_add(object, "scope", json_text(CORE_ONLY));
	return object;
}

void json_print(FILE *stream, struct json_object *object, bool one_line)
{
	int style = one_line ? 0 : JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED;

	fprintf(stream, "%s\n",
		json_object_to_json_string_ext(object, style | JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(object);
}
