// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <string.h>

#include "csv.h"

static void put_quoted(FILE *stream, const char *text)
{
	fputc('"', stream);
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', stream);
		fputc(*text, stream);
	}
	fputc('"', stream);
}

void csv_word(struct csv *csv, const char *text)
{
	if (csv->in_row)
		fputs_unlocked(csv->separator, csv->stream);
	csv->in_row = true;
	if (!*text)
		return;
	if (strpbrk(text, csv->separator) || strchr(text, '"'))
		put_quoted(csv->stream, text);
	else
		fputs_unlocked(text, csv->stream);
}

void csv_name(struct csv *csv, const char *raw)
{
	bool formula = *raw && strchr("=+-@", *raw);

	char *rest __free(malloc) = *raw ? text_escape(raw + formula) : NULL;
	char *text __free(malloc) = formula ? xasprintf("\\%03o%s", *raw, rest) : NULL;

	csv_word(csv, text ?: rest ?: "");
}

void csv_number(struct csv *csv, long double number, const char *absent)
{
	csv_word(csv, isnan(number) ? absent : format_exact(number).text);
}

void csv_end_row(struct csv *csv)
{
	fputc('\n', csv->stream);
	csv->in_row = false;
}

void csv_titles(struct csv *csv, const char *words)
{
	char *copy __free(malloc) = xstrdup(words);

	for (char *rest = copy; rest;)
		csv_word(csv, strsep(&rest, " "));
}
