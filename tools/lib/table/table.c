// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <math.h>
#include <wchar.h>

#include "csv.h"
#include "html.h"
#include "table.h"

#define GAP 2

struct shown {
	const struct column *column;
	size_t index;	/* of its cell in a row */
	int width;	/* of its widest text, or its title */
	bool used;
	char *member;	/* what comes before its value in JSON */
};

struct table {
	FILE *stream;
	const struct table_style *style;
	struct shown *shown;
	size_t nr_shown, nr_columns, nr_rows;
	/* What must wait for the last row: JSON, or each row's look and its texts with NULs. */
	FILE *kept;
	char *bytes;
	size_t size;
};

static bool is_number(const struct column *column)
{
	return column->type == COLUMN_COUNT || column->type == COLUMN_AMOUNT;
}

static int find_column(const struct column *columns, size_t count, const char *name)
{
	for (size_t i = 0; i < count; i++) {
		if (!strcasecmp(name, columns[i].name))
			return i;
	}
	for (size_t i = 0; i < count; i++) {
		if (columns[i].title && !strcasecmp(name, columns[i].title))
			return i;
	}
	return -1;
}

char *table_unknown_column(const struct table_style *style, const struct column *columns,
			   size_t count)
{
	char *list __free(malloc) = xstrdup(style->columns ?: ""), *rest;

	for (char *name = strtok_r(list, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
		if (find_column(columns, count, name) < 0)
			return xstrdup(name);
	}
	return NULL;
}

static void show(struct table *table, const struct column *columns, int index, bool always)
{
	/* An object has no two members of one name. */
	for (size_t i = 0; table->style->format == TABLE_JSON && i < table->nr_shown; i++)
		index = (int)table->shown[i].index == index ? -1 : index;
	if (index >= 0)
		*(struct shown *)append(&table->shown, &table->nr_shown, sizeof(struct shown)) =
			(struct shown){ &columns[index], index, 0, always };
}

static void put_csv_header(const struct table *table)
{
	struct csv csv = { .stream = table->stream, .separator = table->style->separator };

	for (size_t i = 0; i < table->nr_shown; i++) {
		const struct column *column = table->shown[i].column;
		char *name = xasprintf(column->unit ? "%s_%s" : "%s", column->name, column->unit);

		csv_name(&csv, name);
		free(name);
	}
	csv_end_row(&csv);
}

struct table *table_new(FILE *stream, const struct table_style *style,
			const struct column *columns, size_t count)
{
	char *list __free(malloc) = xstrdup(style->columns ?: ""), *rest;
	struct table *table = xcalloc(1, sizeof(*table));

	*table = (struct table){ .stream = stream, .style = style, .nr_columns = count };
	table->kept = allocated(open_memstream(&table->bytes, &table->size));
	for (char *name = strtok_r(list, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest))
		show(table, columns, find_column(columns, count, name), true);
	for (size_t i = 0; !style->columns && i < count; i++) {
		if (columns[i].formats & BIT(style->format))
			show(table, columns, i, (columns[i].formats & IF_USED) != IF_USED);
	}
	if (style->format == TABLE_CSV && !style->no_header)
		put_csv_header(table);
	return table;
}

static struct phrase exact_number(const struct column *column, long double number)
{
	if (!isfinite(number))
		return (struct phrase){};
	return column->exact_decimals ? format_fixed(number, column->exact_decimals) :
					format_exact(number);
}

struct json_object *cell_json(const struct column *column, struct cell cell)
{
	if (column->type == COLUMN_OBJECT)
		return json_object_get(cell.object);
	if (column->type == COLUMN_FLAGS)
		return json_flags(cell.flags);
	if (!is_number(column))
		return cell.text ? json_text(cell.text) : NULL;
	return !isfinite(cell.number) ? NULL :
	       json_object_new_double_s(cell.number, exact_number(column, cell.number).text);
}

/* It lasts as long as @value. */
static const char *json_of(const struct table *table, struct json_object *value, int style)
{
	style |= table->style->one_line ? 0 : JSON_C_TO_STRING_SPACED;
	return json_object_to_json_string_ext(value, style | JSON_C_TO_STRING_NOSLASHESCAPE);
}

static void put_json_value(const struct table *table, const struct column *column,
			   struct cell cell)
{
	struct json_object *value;

	if (is_number(column) && isfinite(cell.number)) {
		fputs_unlocked(exact_number(column, cell.number).text, table->kept);
	} else if (column->type == COLUMN_TEXT && cell.text && !*cell.text) {
		fputs_unlocked("\"\"", table->kept);
	} else {
		value = cell_json(column, cell);
		fputs_unlocked(json_of(table, value, 0), table->kept);
		json_object_put(value);
	}
}

/* Member by member, as a tree of objects would take ten times the memory and the time. */
static void keep_json_row(struct table *table, const struct cell *cells)
{
	bool spaced = !table->style->one_line;

	fprintf(table->kept, "%s%s{", table->nr_rows ? "," : "", spaced ? "\n    " : "");
	for (struct shown *shown = table->shown; shown < table->shown + table->nr_shown; shown++) {
		if (!shown->member) {
			struct json_object *name = json_text(shown->column->name);

			shown->member = xasprintf(spaced ? "%s %s: " : "%s%s:",
						  shown > table->shown ? "," : "",
						  json_of(table, name, 0));
			json_object_put(name);
		}
		fputs_unlocked(shown->member, table->kept);
		put_json_value(table, shown->column, cells[shown->index]);
	}
	fputs(spaced ? " }" : "}", table->kept);
}

void table_stream_json(struct table *table, struct json_object *document, const char *key)
{
	const char *text = json_of(table, document, JSON_C_TO_STRING_PRETTY);

	fclose(table->kept);
	table->kept = table->stream;
	fprintf(table->stream, "%.*s,\n  \"%s\": [", (int)(strrchr(text, '\n') - text), text, key);
	json_object_put(document);
}

static void put_csv_row(const struct table *table, const struct cell *cells)
{
	struct csv csv = { .stream = table->stream, .separator = table->style->separator };

	for (struct shown *shown = table->shown; shown < table->shown + table->nr_shown; shown++) {
		struct cell cell = cells[shown->index];

		if (shown->column->type == COLUMN_FLAGS)
			csv_word(&csv, format_flags(cell.flags, "+").text);
		else if (is_number(shown->column))
			csv_word(&csv, exact_number(shown->column, cell.number).text);
		else
			csv_name(&csv, cell.text ?: "");
	}
	csv_end_row(&csv);
}

static struct phrase rounded_number(const struct column *column, struct cell cell)
{
	struct phrase number, least;

	if (column->type == COLUMN_COUNT)
		return format_exact(cell.number);
	number = format_scaled(cell.number, (struct scale){ "", 1, column->decimals });
	if (!(cell.flags & AET_UNAVAILABLE))
		return number;
	/* Without a package, a total would seem to have fallen. */
	snprintf(least.text, sizeof(least.text), ">=%.125s", number.text);
	return least;
}

static int text_width(const char *text)
{
	int width = 0;

	while (*text) {
		wchar_t wide = ' ';
		int length = *text & 0x80 ? mbtowc(&wide, text, MB_CUR_MAX) : 1;

		width += length > 1 ? MAX(wcwidth(wide), 0) : 1;
		text += MAX(length, 1);
	}
	return width;
}

/* NULL is for a cell that has no value. */
static void keep_text(struct table *table, struct shown *shown, const char *text)
{
	shown->used |= text && *text;
	text = text ?: "-";
	shown->width = MAX(shown->width, text_width(text));
	fwrite_unlocked(text, 1, strlen(text) + 1, table->kept);
}

static void keep_text_row(struct table *table, const struct cell *cells, enum row_look look)
{
	fputc_unlocked(look, table->kept);
	for (struct shown *shown = table->shown; shown < table->shown + table->nr_shown; shown++) {
		char *escaped __free(malloc) = NULL;
		const struct cell *cell = &cells[shown->index];

		if (shown->column->type == COLUMN_FLAGS) {
			keep_text(table, shown,
				  cell->flags ? format_flags(cell->flags, ",").text : NULL);
		} else if (is_number(shown->column) && !isnan(cell->number)) {
			keep_text(table, shown, rounded_number(shown->column, *cell).text);
		} else {
			escaped = cell->text && *cell->text ? text_escape(cell->text) : NULL;
			keep_text(table, shown, escaped ?: cell->text);
		}
	}
}

void table_add_row(struct table *table, const struct cell *cells, enum row_look look)
{
	if (table->style->format == TABLE_JSON)
		keep_json_row(table, cells);
	else if (table->style->format == TABLE_CSV)
		put_csv_row(table, cells);
	else
		keep_text_row(table, cells, look);
	table->nr_rows++;
	for (size_t i = 0; i < table->nr_columns; i++)
		json_object_put(cells[i].object);
}

static bool is_right(const struct column *column)
{
	return column->type == COLUMN_RIGHT || is_number(column);
}

/* @texts follow one another, with NULs. Returns where they end. */
static const char *put_text_line(const struct table *table, const char *texts, enum row_look look)
{
	int blanks = 0;

	if (look)
		fprintf(table->stream, "\033[%dm", look);
	for (struct shown *shown = table->shown; shown < table->shown + table->nr_shown;
	     shown++, texts += strlen(texts) + 1) {
		int spare = shown->width - text_width(texts);

		if (!shown->used)
			continue;
		blanks += is_right(shown->column) ? spare : 0;
		/* No line ends in blanks. */
		for (; *texts && blanks; blanks--)
			putc_unlocked(' ', table->stream);
		fputs_unlocked(texts, table->stream);
		blanks += GAP + (is_right(shown->column) ? 0 : spare);
	}
	fputs(look ? "\033[0m\n" : "\n", table->stream);
	return texts;
}

static const char *put_html_line(const struct table *table, const char *texts, bool head)
{
	/* A browser prints a thead on every page. */
	fputs(head ? "<thead><tr>" : "<tr>", table->stream);
	for (struct shown *shown = table->shown; shown < table->shown + table->nr_shown;
	     shown++, texts += strlen(texts) + 1) {
		if (!shown->used)
			continue;
		fprintf(table->stream, "<t%c%s>", head ? 'h' : 'd',
			is_right(shown->column) ? " class=n" : "");
		html_put_escaped(table->stream, texts);
		if (head && shown->column->type == COLUMN_AMOUNT)
			html_put_element(table->stream, "small", shown->column->help);
		fprintf(table->stream, "</t%c>", head ? 'h' : 'd');
	}
	fputs(head ? "</thead>\n" : "\n", table->stream);
	return texts;
}

/* As a row's texts are kept. To be freed. */
static char *make_titles(struct table *table)
{
	size_t size;
	char *titles;
	FILE *out = allocated(open_memstream(&titles, &size));

	for (struct shown *shown = table->shown; shown < table->shown + table->nr_shown; shown++) {
		const struct column *column = shown->column;
		char *title = text_escape(column->title ?: column->name);

		for (char *letter = title; !column->title && *letter; letter++)
			*letter = toupper(*letter);
		fprintf(out, "%s%s%s%c", title, column->unit ? " " : "", column->unit ?: "", '\0');
		shown->width = MAX(shown->width, text_width(title) +
				   (column->unit ? 1 + text_width(column->unit) : 0));
		free(title);
	}
	fclose(out);
	return titles;
}

static void put_lines(struct table *table)
{
	char *titles __free(malloc) = table->style->no_header ? NULL : make_titles(table);
	bool html = table->style->format == TABLE_HTML, colour = wants_colour(table->stream);
	const char *row = table->bytes;

	fputs(html ? "<table>\n" : "", table->stream);
	if (titles && html)
		put_html_line(table, titles, true);
	else if (titles)
		put_text_line(table, titles, LOOK_PLAIN);
	for (size_t i = 0; i < table->nr_rows; i++)
		row = html ? put_html_line(table, row + 1, false) :
			     put_text_line(table, row + 1, colour ? *row : LOOK_PLAIN);
	fputs(html ? "</table>\n" : "", table->stream);
}

void table_finish(struct table *table, struct json_object *document, const char *key)
{
	if (table->kept == table->stream)
		fputs("\n  ]\n}\n", table->stream);
	else if (fclose(table->kept))
		out_of_memory();
	else if (table->style->format == TABLE_JSON)
		json_object_set_serializer(json_add(document, key, json_object_new_array()),
					   json_object_userdata_to_json_string,
					   xasprintf("[%s%s]", table->bytes,
						     table->style->one_line ? "" : "\n  "),
					   json_object_free_userdata);
	else if (table->style->format != TABLE_CSV)
		put_lines(table);
	for (size_t i = 0; i < table->nr_shown; i++)
		free(table->shown[i].member);
	free(table->bytes);
	free(table->shown);
	free(table);
}
