// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "survey.h"

#define MAX_SERIES_LISTED 20

static int first_date(const struct sheet *sheet, size_t from)
{
	for (size_t i = from; i < sheet->nr_cells; i++) {
		if (looks_like_date(sheet->cells[i]))
			return i;
	}
	return -1;
}

static void set_headings(struct survey *survey, const char *const *headings, size_t count)
{
	while (survey->nr_columns)
		free(survey->headings[--survey->nr_columns]);
	for (; survey->nr_columns < count; survey->nr_columns++)
		survey->headings[survey->nr_columns] = xstrdup(headings[survey->nr_columns]);
}

static void make_up_headings(struct survey *survey, const struct sheet *sheet)
{
	/* Octopus Agile, as energy-stats.uk gives it. */
	static const char *const agile[] = { "UTC", "local", "letter", "region", "Agile p/kWh" };

	if (sheet->nr_cells == ARRAY_SIZE(agile) && strchr(sheet->cells[1], ':') &&
	    isupper(sheet->cells[2][0]) && !sheet->cells[2][1])
		set_headings(survey, agile, ARRAY_SIZE(agile));
	for (; survey->nr_columns < MAX(sheet->nr_cells, 2); survey->nr_columns++)
		survey->headings[survey->nr_columns] = xasprintf("column %zu",
								 survey->nr_columns + 1);
}

static const char *heading_of(const struct survey *survey, size_t column)
{
	return column < survey->nr_columns ? survey->headings[column] : "";
}

/* Of the first row of figures: UTC if it has that too, since that has no hour twice. */
static void find_times(struct survey *survey, struct sheet *sheet, bool has_headings)
{
	int start = first_date(sheet, 0);

	for (int i = start; i >= 0; i = first_date(sheet, i + 1)) {
		if (!heading_is_end(heading_of(survey, i)) &&
		    (heading_is_end(heading_of(survey, start)) ||
		     (heading_zone(heading_of(survey, i)) &&
		      !heading_zone(heading_of(survey, start)))))
			start = i;
	}
	survey->start = start;
	survey->end = start;
	for (int i = first_date(sheet, 0); i >= 0; i = first_date(sheet, i + 1)) {
		const char *zone = heading_zone(heading_of(survey, i));

		if (survey->end == survey->start &&
		    (!has_headings || heading_is_end(heading_of(survey, i))) &&
		    (!zone || zone == heading_zone(heading_of(survey, start))))
			survey->end = i;
	}
}

static bool says_how_to_read(const char *heading)
{
	struct rate_unit unit;

	return heading_zone(heading) || heading_unit(heading, TARIFF_PRICE, &unit) ||
	       heading_unit(heading, TARIFF_CARBON, &unit);
}

/* A head can have several rows, such as one of units, and no unit or zone may be lost. */
static void add_headings(struct survey *survey, struct sheet *sheet)
{
	struct survey above = *survey;

	survey->nr_columns = MAX(sheet->nr_cells, *sheet->cells[0] ? 0 : above.nr_columns);
	for (size_t i = 0; i < survey->nr_columns; i++) {
		const char *old = heading_of(&above, i), *cell = sheet_cell(sheet, i);
		bool stays = *old && (!*sheet->cells[0] || says_how_to_read(old));

		survey->headings[i] = stays ? xasprintf("%s%s%s", old, *cell ? " " : "", cell) :
					      xstrdup(cell);
		if (stays && strcasestr(survey->headings[i], "kWh") &&
		    strcasestr(survey->headings[i], "MWh"))
			sheet_fail(sheet, sheet->line, "'%s' has two units; keep the right one",
				   survey->headings[i]);
	}
	set_headings(&above, NULL, 0);
}

/* The headings are the last row of several cells above the figures. Titles may precede them. */
static void read_head(struct survey *survey, struct sheet *sheet)
{
	bool has_headings;

	while (sheet_next(sheet)) {
		bool has_figure = false;

		for (size_t i = 0; i < sheet->nr_cells; i++)
			has_figure |= looks_like_number(sheet->cells[i]);
		if (first_date(sheet, 0) >= 0 && (has_figure || survey->nr_columns)) {
			survey->first_line = sheet->line;
			break;
		}
		if (sheet->nr_cells > 1 && first_date(sheet, 0) < 0 && !has_figure)
			add_headings(survey, sheet);
	}
	if (!survey->first_line)
		return sheet_fail(sheet, 0, "no row has a time and a value; write each as %s",
				  "2026-11-30 18:00,0.31");
	has_headings = survey->nr_columns;
	if (!has_headings)
		make_up_headings(survey, sheet);
	find_times(survey, sheet, has_headings);
	for (size_t i = 0; i < survey->nr_columns; i++)
		survey->tells_apart[i] = heading_tells_apart(survey->headings[i]) &&
					 *sheet_cell(sheet, i) &&
					 !looks_like_number(sheet_cell(sheet, i));
	/* ENTSO-E */
	survey->notation.day_first = !strncasecmp(heading_of(survey, survey->start), "MTU", 3);
}

bool survey_next(const struct survey *survey, struct sheet *sheet)
{
	while (sheet_next(sheet)) {
		/* Downloads that were joined have their headings again. */
		if (sheet->line < survey->first_line ||
		    !strcmp(sheet_cell(sheet, survey->start), heading_of(survey, survey->start)))
			continue;
		if (sheet->nr_cells > survey->nr_columns)
			sheet_fail(sheet, sheet->line, "the row has %zu cells, and not %zu; %s",
				   sheet->nr_cells, survey->nr_columns,
				   "put a number with a decimal comma in quotes");
		return !sheet->error;
	}
	return false;
}

/* @text and the current row's cells in some columns, with commas. To be freed. */
static char *with_cells(const struct survey *survey, const struct sheet *sheet, const char *text,
			bool of_unit)
{
	char *all = xstrdup(text);

	for (size_t i = 0; i < sheet->nr_cells; i++) {
		char *earlier = all;

		if (of_unit ? !heading_is_unit(survey->headings[i]) : !survey->tells_apart[i])
			continue;
		all = xasprintf("%s, %s", earlier, sheet->cells[i]);
		free(earlier);
	}
	return all;
}

bool survey_row_has(const struct survey *survey, const struct sheet *sheet,
		    const struct series *series)
{
	char *market __free(malloc) = with_cells(survey, sheet, "", false);

	return !strcasecmp(market, series->market);
}

struct rate_unit survey_unit(const struct survey *survey, const struct sheet *sheet,
			     const struct series *series)
{
	char *text __free(malloc) = with_cells(survey, sheet, survey->headings[series->column],
					       true);
	struct rate_unit unit;

	if (!heading_unit(text, survey->kind, &unit) &&
	    heading_implies_mwh(survey->headings[survey->start]))
		unit.factor /= 1000;
	return unit;
}

static void note_series(struct survey *survey, struct sheet *sheet, size_t column,
			const char *market)
{
	for (size_t i = survey->nr_series; i--;) {
		if (survey->series[i].column == column &&
		    !strcasecmp(survey->series[i].market, market))
			return;
	}
	if (survey->nr_series == MAX_SERIES)
		return sheet_fail(sheet, sheet->line, "there are over %d series; keep only yours",
				  MAX_SERIES);
	*(struct series *)append(&survey->series, &survey->nr_series, sizeof(struct series)) =
		(struct series){
			column, xstrdup(market), xasprintf("%s%s", survey->headings[column], market)
		};
}

/* Those that name the right unit if any does, and otherwise all that do not name a wrong one. */
static void find_value_columns(const struct survey *survey, bool *has_values)
{
	struct rate_unit unit;
	bool any = false;

	for (size_t i = 0; i < survey->nr_columns; i++) {
		has_values[i] = heading_unit(survey->headings[i], survey->kind, &unit);
		any |= has_values[i];
	}
	for (size_t i = 0; !any && i < survey->nr_columns; i++)
		has_values[i] = !heading_unit(survey->headings[i], !survey->kind, &unit);
}

void survey_make(struct survey *survey, struct sheet *sheet, enum tariff_kind kind)
{
	bool has_values[SHEET_MAX_COLUMNS];

	*survey = (struct survey){ .kind = kind };
	read_head(survey, sheet);
	find_value_columns(survey, has_values);
	for (sheet_rewind(sheet); survey_next(survey, sheet);) {
		char *market __free(malloc) = with_cells(survey, sheet, "", false);

		notation_learn_date(&survey->notation, sheet_cell(sheet, survey->start));
		notation_learn_date(&survey->notation, sheet_cell(sheet, survey->end));
		for (size_t i = 0; i < sheet->nr_cells; i++) {
			if (has_values[i] && looks_like_number(sheet->cells[i]))
				note_series(survey, sheet, i, market);
		}
	}
	if (!survey->nr_series)
		sheet_fail(sheet, survey->first_line, "no column has numbers for --%s; %s",
			   tariff_names[kind], "give its own file, with no unit in the cells");
}

/* 2 if it is the series' number or a whole part of its name, 1 if it is in that, or else 0. */
static int fit(const struct survey *survey, size_t index, const char *wanted)
{
	char *name __free(malloc) = xasprintf(", %s,", survey->series[index].name);
	char *part __free(malloc) = xasprintf(", %s,", wanted ?: "");
	__u64 number;

	if (!wanted)
		return heading_is_aside(survey->headings[survey->series[index].column]) ? 1 : 2;
	if (parse_u64(wanted, &number))
		return number == index + 1 ? 2 : 0;
	return strcasestr(name, part) ? 2 : !!strcasestr(name, wanted);
}

const struct series *survey_choose(const struct survey *survey, struct sheet *sheet,
				   const char *wanted)
{
	size_t count = 0, chosen = 0, listed = 0, size;

	char *list __free(malloc) = NULL;
	int best = 0;
	FILE *out;

	for (size_t i = 0; i < survey->nr_series; i++)
		best = MAX(best, fit(survey, i, wanted));
	out = allocated(open_memstream(&list, &size));
	for (size_t i = 0; i < survey->nr_series; i++) {
		if (fit(survey, i, wanted) != best)
			continue;
		chosen = i;
		if (count++ < MAX_SERIES_LISTED)
			fprintf(out, "%s%zu '%s'", listed++ ? ", " : "", i + 1,
				survey->series[i].name);
	}
	if (count > listed)
		fprintf(out, " and %zu more", count - listed);
	fclose(out);
	if (best && count == 1)
		return &survey->series[chosen];
	sheet_fail(sheet, 0, "%s; give --%s-series the number, or part of the name, of one of: %s",
		   best ? "there are several series" : "no series is the one asked for",
		   tariff_names[survey->kind], list);
	return NULL;
}

void free_survey(struct survey *survey)
{
	set_headings(survey, NULL, 0);
	for (size_t i = 0; i < survey->nr_series; i++) {
		free(survey->series[i].market);
		free(survey->series[i].name);
	}
	free(survey->series);
}
