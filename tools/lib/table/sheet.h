/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading CSV as spreadsheets and download pages write it, on libcsv. */
#ifndef AET_TABLE_SHEET_H
#define AET_TABLE_SHEET_H

#include "lib/base/base.h"

#define SHEET_MAX_MEGABYTES	64
#define SHEET_MAX_COLUMNS	256
#define SHEET_MAX_CELL		4096

struct sheet {
	const char *path;
	char separator;		/* a comma, a semicolon or a tab, whichever the file uses */
	char *error;		/* the first; the caller takes it from sheet_close() */

	/* The current row, without its empty cells at the end. */
	char *cells[SHEET_MAX_COLUMNS];
	size_t nr_cells;
	size_t width;		/* with those */
	size_t line;		/* on which it starts */

	char *text;
	const char *next;
	size_t next_line;
	bool row_ended;
};

void sheet_open(struct sheet *sheet, const char *path);
/* Move to the next row that is neither empty nor a # comment. False at the end, or an error. */
bool sheet_next(struct sheet *sheet);
void sheet_rewind(struct sheet *sheet);
/* Note what is wrong with the row at @line, or with 0, the file. */
__printf(3, 4) void sheet_fail(struct sheet *sheet, size_t line, const char *format, ...);
/* Returns the error, to be freed; or NULL. */
char *sheet_close(struct sheet *sheet);

/* Without spaces at its ends, and "" if the row is shorter. */
static inline const char *sheet_cell(const struct sheet *sheet, size_t column)
{
	return column < sheet->nr_cells ? sheet->cells[column] : "";
}

#endif
