// SPDX-License-Identifier: GPL-2.0-only
#include <csv.h>
#include <iconv.h>

#include "sheet.h"

#define BYTE_ORDER_MARK	"\xef\xbb\xbf"
#define NO_BREAK_SPACE	"\xc2\xa0"
#define ROWS_SAMPLED	50

void sheet_fail(struct sheet *sheet, size_t line, const char *format, ...)
{
	char *cause __free(malloc) = NULL;
	va_list args;

	if (sheet->error)
		return;
	va_start(args, format);
	cause = vformat(format, args);
	va_end(args);
	sheet->error = line ? xasprintf("%s:%zu: %s", sheet->path, line, cause) :
			      xasprintf("%s: %s", sheet->path, cause);
}

static void clear_row(struct sheet *sheet)
{
	while (sheet->nr_cells)
		free(sheet->cells[--sheet->nr_cells]);
}

/* The length of the space at @text, if there is one. */
static size_t space_at(const char *text, const char *end)
{
	if (end - text >= 2 && !memcmp(text, NO_BREAK_SPACE, 2))
		return 2;
	return text < end && strchr(" \t\r\n", *text);
}

static void take_cell(void *bytes, size_t size, void *context)
{
	const char *start = bytes ?: "", *end = start + size, *last;
	struct sheet *sheet = context;

	while (space_at(start, end))
		start += space_at(start, end);
	last = start;
	for (const char *at = start; at < end; at += space_at(at, end) ?: 1)
		last = space_at(at, end) ? last : at + 1;
	if (size > SHEET_MAX_CELL)
		sheet_fail(sheet, sheet->line, "a cell has over %d bytes; check its quotes",
			   SHEET_MAX_CELL);
	else if (sheet->nr_cells < SHEET_MAX_COLUMNS)
		sheet->cells[sheet->nr_cells++] = allocated(strndup(start, last - start));
	else if (last > start)
		sheet_fail(sheet, sheet->line, "there are over %d columns; remove some",
			   SHEET_MAX_COLUMNS);
}

static void end_row(int terminator, void *context)
{
	(void)terminator;
	((struct sheet *)context)->row_ended = true;
}

/* With its end, which is CR, LF or both. */
static size_t line_length(const char *text)
{
	size_t length = strcspn(text, "\r\n");

	return length + (starts_with(text + length, "\r\n") ? 2 : !!text[length]);
}

/* The parser is fed line by line, so that we know where each row is. */
static void read_row(struct sheet *sheet)
{
	struct csv_parser parser;

	clear_row(sheet);
	csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
	csv_set_delim(&parser, sheet->separator);
	csv_set_blk_size(&parser, SHEET_MAX_CELL);
	sheet->line = sheet->next_line;
	sheet->row_ended = false;
	while (*sheet->next && !sheet->row_ended && !csv_error(&parser)) {
		size_t length = line_length(sheet->next);

		if (csv_get_buffer_size(&parser) > 2 * SHEET_MAX_CELL)
			break;
		if (sheet->line == sheet->next_line++ && starts_with(sheet->next, "# "))
			sheet->row_ended = true;
		else
			csv_parse(&parser, sheet->next, length, take_cell, end_row, sheet);
		sheet->next += length;
	}
	if (csv_error(&parser) || csv_fini(&parser, take_cell, end_row, sheet))
		sheet_fail(sheet, sheet->line,
			   "a quote is out of place; put the cell in quotes, and double its own");
	csv_free(&parser);
	sheet->width = sheet->nr_cells;
	while (sheet->nr_cells && !*sheet->cells[sheet->nr_cells - 1])
		free(sheet->cells[--sheet->nr_cells]);
}

bool sheet_next(struct sheet *sheet)
{
	while (!sheet->error && *sheet->next) {
		read_row(sheet);
		if (sheet->nr_cells && !sheet->error)
			return true;
	}
	return false;
}

void sheet_rewind(struct sheet *sheet)
{
	sheet->next = sheet->text + (starts_with(sheet->text, BYTE_ORDER_MARK) ? 3 : 0);
	sheet->next_line = 1;
	/* Excel's hint, which choose_separator() does not need. */
	if (starts_with(sheet->next, "sep=")) {
		sheet->next += line_length(sheet->next);
		sheet->next_line++;
	}
}

/* The one that splits most rows. A comma comes last, as it may be a decimal one. */
static void choose_separator(struct sheet *sheet)
{
	int most = 0;
	char best = ',';

	for (const char *separator = "\t;,"; *separator; separator++) {
		int split = 0;

		sheet->separator = *separator;
		sheet_rewind(sheet);
		for (int row = 0; row < ROWS_SAMPLED && sheet_next(sheet); row++)
			split += sheet->nr_cells > 1;
		free(sheet->error);
		sheet->error = NULL;
		if (split > most) {
			most = split;
			best = *separator;
		}
	}
	sheet->separator = best;
}

/* How many of the bytes are text in UTF-8. */
static size_t valid_length(char *text)
{
	iconv_t converter = iconv_open("UTF-8", "UTF-8");
	size_t left = strlen(text), room;
	char buffer[BUFSIZ], *in = text, *out;

	if (converter == (iconv_t)-1)
		out_of_memory();
	do {
		out = buffer;
		room = sizeof(buffer);
	} while (iconv(converter, &in, &left, &out, &room) == (size_t)-1 && errno == E2BIG);
	iconv_close(converter);
	return in - text;
}

static void load(struct sheet *sheet, FILE *file)
{
	size_t most = (size_t)SHEET_MAX_MEGABYTES << 20, size, valid, line = 1;

	/* Pages that are not read into cost nothing. */
	free(sheet->text);
	sheet->text = xcalloc(most + 2, 1);
	size = fread(sheet->text, 1, most + 1, file);
	if (ferror(file))
		sheet_fail(sheet, 0, "%m; give a CSV file");
	if (size > most)
		sheet_fail(sheet, 0, "it has over %d MB; keep only the rows that are needed",
			   SHEET_MAX_MEGABYTES);
	valid = valid_length(sheet->text);
	if (valid == size)
		return;
	for (size_t i = 0; i < valid; i++)
		line += sheet->text[i] == '\n';
	sheet_fail(sheet, line, "this is not text in UTF-8; save the file as \"CSV UTF-8\"");
}

void sheet_open(struct sheet *sheet, const char *path)
{
	FILE *file = fopen(path, "re");

	*sheet = (struct sheet){ .path = path };
	if (!file)
		sheet_fail(sheet, 0, "%m; check the file's name");
	sheet->text = xstrdup("");
	if (file) {
		load(sheet, file);
		fclose(file);
	}
	if (!sheet->error)
		choose_separator(sheet);
	sheet_rewind(sheet);
}

char *sheet_close(struct sheet *sheet)
{
	clear_row(sheet);
	free(sheet->text);
	return sheet->error;
}
