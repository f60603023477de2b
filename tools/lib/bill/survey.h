/* SPDX-License-Identifier: GPL-2.0-only */
/* A first pass over a file of prices or carbon: which columns and series it has. */
#ifndef AET_BILL_SURVEY_H
#define AET_BILL_SURVEY_H

#include "heading.h"
#include "lib/table/sheet.h"
#include "notation.h"

#define MAX_SERIES 1000

/* One column's values, in the rows of one market. */
struct series {
	size_t column;
	char *market;
	char *name;	/* the heading and the market */
};

struct survey {
	enum tariff_kind kind;
	char *headings[SHEET_MAX_COLUMNS];	/* made up, if the file has none */
	size_t nr_columns, first_line;
	size_t start, end;			/* columns of times; the same if there is one */
	bool tells_apart[SHEET_MAX_COLUMNS];
	struct notation notation;		/* of the dates */
	struct series *series;
	size_t nr_series;
};

/* Errors go to @sheet. Without one there is a series. */
void survey_make(struct survey *survey, struct sheet *sheet, enum tariff_kind kind);
/* As sheet_next(), but only through the rows of figures. */
bool survey_next(const struct survey *survey, struct sheet *sheet);
/* Whether the current row has the series. */
bool survey_row_has(const struct survey *survey, const struct sheet *sheet,
		    const struct series *series);
/* Of the series in the current row. */
struct rate_unit survey_unit(const struct survey *survey, const struct sheet *sheet,
			     const struct series *series);
/* The one that @wanted names, by its number or by words; or for NULL, the only one. */
const struct series *survey_choose(const struct survey *survey, struct sheet *sheet,
				   const char *wanted);
void free_survey(struct survey *survey);

#endif
