/* SPDX-License-Identifier: GPL-2.0-only */
/* CSV that a spreadsheet opens as numbers and text, never as formulas. */
#ifndef AET_CSV_H
#define AET_CSV_H

#include "lib/base/format.h"

struct csv {
	FILE *stream;
	const char *separator;
	bool in_row;
};

/* Each adds a field. The first is for our own words, and the second for users'. */
void csv_word(struct csv *csv, const char *text);
void csv_name(struct csv *csv, const char *raw);
/* NAN becomes @absent. */
void csv_number(struct csv *csv, long double number, const char *absent);
void csv_end_row(struct csv *csv);
/* A field for each of the words, which have spaces between them. */
void csv_titles(struct csv *csv, const char *words);

#endif
