// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "quotes.h"
#include "survey.h"
#include "tariff-file.h"

struct reader {
	struct sheet sheet;
	struct survey survey;
	const struct series *series;
	struct notation notation;
	struct tariff *tariff;
};

static bool next_row(struct reader *reader)
{
	while (survey_next(&reader->survey, &reader->sheet)) {
		/* A row without a time is an error, whatever market it seems to be of. */
		if (!looks_like_date(sheet_cell(&reader->sheet, reader->survey.start)) ||
		    survey_row_has(&reader->survey, &reader->sheet, reader->series))
			return true;
	}
	return false;
}

static void learn_numbers(struct reader *reader)
{
	struct notation *notation = &reader->notation;

	*notation = reader->survey.notation;
	for (sheet_rewind(&reader->sheet); next_row(reader);)
		notation_learn_number(notation, sheet_cell(&reader->sheet, reader->series->column));
	notation->point |= !notation->comma && reader->sheet.separator == ',';
}

static bool check(struct reader *reader, const char *text, const char *problem)
{
	if (problem)
		sheet_fail(&reader->sheet, reader->sheet.line, "'%s' %s", text, problem);
	return !problem;
}

static void read_value(struct reader *reader, struct quote *quote)
{
	const char *text = sheet_cell(&reader->sheet, reader->series->column);

	char *word __free(malloc) = xasprintf("|%s|", text);
	struct currency *currency = &reader->tariff->currency;
	struct rate_unit unit;
	long double value;

	quote->missing = strcasestr("||-|n/e|n/a|na|#n/a|null|nan|", word);
	if (quote->missing ||
	    !check(reader, text, notation_read_number(reader->notation, text, &value)))
		return;
	unit = survey_unit(&reader->survey, &reader->sheet, reader->series);
	value *= unit.factor;
	if (fabsl(value) > MAX_RATE || (value < 0 && reader->tariff->kind == TARIFF_CARBON))
		check(reader, text, "is out of range; check the value and its unit");
	else if (*currency->code && strcmp(currency->code, unit.currency.code))
		check(reader, text, "is in another currency than the rows above; convert it");
	else
		quote->value = llroundl(value * RATE_ONE);
	*currency = unit.currency;
}

/* By the clock where no offset is given, so that each of two rows with one time has its hour. */
static __s64 seconds_between(struct stamp start, struct stamp end)
{
	__s64 from[2], to[2];

	if ((start.has_offset || end.has_offset || end.reading - start.reading > HOUR) &&
	    stamp_moments(start, from) && stamp_moments(end, to))
		return to[0] - from[0];
	return end.reading - start.reading;
}

/* Returns false for a time that clocks skip. */
static bool read_time(struct reader *reader, struct quote *quote)
{
	char *text __free(malloc) = xstrdup(sheet_cell(&reader->sheet, reader->survey.start));
	const char *end_text = sheet_cell(&reader->sheet, reader->survey.end);
	char *dash = strstr(text, " - ");
	struct stamp start, end;
	__s64 moments[2];
	int count;

	if (dash) {
		*dash = '\0';
		end_text = dash + strlen(" - ");
	}
	if (!check(reader, text, notation_read_stamp(reader->notation, text, &start)))
		return false;
	count = stamp_moments(start, moments);
	if (!count) {
		check(reader, text, quote->missing ? NULL :
		      "is skipped as the clocks go on; if it is UTC, say so in the heading");
		return false;
	}
	quote->start = moments[0];
	quote->or_start = moments[count - 1];
	/* SMARD has ends that come before their start. */
	if (*end_text &&
	    check(reader, end_text, notation_read_stamp(reader->notation, end_text, &end)))
		quote->seconds = MAX(seconds_between(start, end), 0);
	return true;
}

static void read_rates(struct reader *reader)
{
	char *former = zone_enter(heading_zone(reader->survey.headings[reader->survey.start]));
	struct quote *quotes __free(malloc) = NULL;
	size_t count = 0;

	learn_numbers(reader);
	for (sheet_rewind(&reader->sheet); next_row(reader);) {
		struct quote quote = { .line = reader->sheet.line };

		read_value(reader, &quote);
		if (read_time(reader, &quote))
			*(struct quote *)append(&quotes, &count, sizeof(quote)) = quote;
	}
	if (!reader->sheet.error)
		quotes_to_rates(quotes, count, &reader->sheet, reader->tariff);
	zone_leave(former);
}

char *tariff_read(struct tariff *tariff, enum tariff_kind kind, const char *path,
		  const char *series)
{
	struct reader reader = { .tariff = tariff };

	*tariff = (struct tariff){ .kind = kind, .path = path };
	sheet_open(&reader.sheet, path);
	survey_make(&reader.survey, &reader.sheet, kind);
	if (!reader.sheet.error)
		reader.series = survey_choose(&reader.survey, &reader.sheet, series);
	if (reader.series) {
		tariff->series = xstrdup(reader.series->name);
		read_rates(&reader);
	}
	free_survey(&reader.survey);
	return sheet_close(&reader.sheet);
}
