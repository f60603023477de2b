// SPDX-License-Identifier: GPL-2.0-only
/* The report for people. */
#include <math.h>
#include <string.h>

#include "report-text.h"

enum { TIME, PACKAGE, NUMBER, UNIT, NAME, DEVIATION, DERIVED, FLAGS, TARGET, NR_COLUMNS };

/* As wide as a day's cycles, so that the lines of successive intervals stay aligned. */
#define NUMBER_WIDTH 19

static const struct {
	enum aet_flag flag;
	const char *text;
} meanings[] = {
	{ AET_HELD, "an aggregator's count was invalid at the start or the end" },
	{ AET_RESTARTED, "a counter went back, so some use is lost" },
	{ AET_DATA_LOSS, "an aggregator lost data meanwhile" },
	{ AET_UNMEASURED, "some of the group's use could not be counted" },
	{ AET_FORCED, "force= is on, so other groups may share these counters" },
	{ AET_UNAVAILABLE, "a package gave no count, and is left out; run 'aet doctor'" },
	{ AET_STALE, "an aggregator has stopped updating; run 'aet doctor'" },
	{ AET_INCOMPLETE, "some tasks were not in the measured group all the time" },
};

struct sheet {
	const struct report *report;
	struct libscols_table *table;
	struct libscols_line *line;	/* the last one */
};

static struct sheet sheet_new(const struct report *report)
{
	static const char *const columns[] = { ">", "", ">", "", "", ">", "", "", "", NULL };

	return (struct sheet){ report, table_new(report->stream, columns, false), NULL };
}

static void sheet_print(struct sheet *sheet)
{
	for (int i = 0; i < NR_COLUMNS; i++) {
		bool used = false;

		for (size_t n = 0; n < scols_table_get_nlines(sheet->table); n++) {
			struct libscols_line *line = scols_table_get_line(sheet->table, n);

			used |= !!scols_cell_get_data(scols_line_get_cell(line, i));
		}
		if (!used)
			scols_column_set_flags(scols_table_get_column(sheet->table, i),
					       SCOLS_FL_HIDDEN);
	}
	table_print(sheet->table);
}

static void add_flags(struct sheet *sheet, unsigned int flags)
{
	if (!flags)
		return;
	table_set(sheet->line, FLAGS, "[%s]", format_flags(flags, ", ").text);
	scols_line_set_color(sheet->line, "brown");
}

static void add_figure(struct sheet *sheet, size_t index, struct summary summary)
{
	const struct figure *figure = &sheet->report->figures[index];
	const struct aet_package *package = figure_package(sheet->report, figure);
	struct estimate estimate = summary.estimate;
	struct scale scale = scale_for(estimate.mean, figure->unit, figure->whole);

	if (figure->kind == FIGURE_DERIVED) {
		if (!isnan(estimate.mean))
			table_set(sheet->line, DERIVED, "# %s %s",
				  format_quantity(estimate.mean, figure->unit).text, figure->label);
		add_flags(sheet, summary.flags);
		return;
	}
	sheet->line = table_add_line(sheet->table);
	if (package)
		table_set(sheet->line, PACKAGE, "S%d", package->id);
	else if (sheet->report->options->per_package)
		table_set(sheet->line, PACKAGE, "all");
	table_set(sheet->line, NUMBER, "%*s", NUMBER_WIDTH,
		  isnan(estimate.mean) ? "<not counted>" :
		  format_scaled(estimate.mean, scale).text);
	table_set(sheet->line, UNIT, "%-2s", scale.symbol);
	table_set(sheet->line, NAME, "%s", figure->name);
	if (estimate.mean > 0 && !isnan(estimate.deviation))
		table_set(sheet->line, DEVIATION, "+- %.2Lf%%",
			  100 * estimate.deviation / estimate.mean);
	if (index == sheet->report->headline)
		scols_line_set_color(sheet->line, "bold");
	add_flags(sheet, summary.flags);
}

static void print_interval(const struct report *report, size_t series, double time,
			   const struct value *values)
{
	struct sheet sheet = sheet_new(report);

	if (!report->nr_intervals && !series)
		fprintf(report->stream,
			"# seconds since the start, and the counts of each interval (%s)\n",
			CORE_ONLY);
	for (size_t i = 0; i < report->nr_figures; i++) {
		struct summary single = { { values[i].number, NAN, NAN, NAN }, values[i].flags };

		if (!report->figures[i].in_intervals)
			continue;
		add_figure(&sheet, i, single);
		table_set(sheet.line, TIME, "%9.3f", time);
		if (report->nr_series > 1)
			table_set(sheet.line, TARGET, "%s", report->series[series].name);
	}
	sheet_print(&sheet);
}

static void end_sentence(const struct report *report, unsigned int flags)
{
	if (flags)
		fprintf(report->stream, " [%s]", format_flags(flags, ", ").text);
	fputs(".\n", report->stream);
}

static void print_spread(const struct report *report, size_t series)
{
	const struct figure *figure = &report->figures[report->headline];
	struct summary summary = report_summary(report, series, report->headline);
	struct estimate estimate = summary.estimate;
	struct scale scale = scale_for(estimate.mean, figure->unit, figure->whole);

	if (isnan(estimate.deviation))
		return;
	fprintf(report->stream, "\n %s: mean %s %s, deviation %s, 95%% interval %s to %s",
		figure->name, format_scaled(estimate.mean, scale).text, scale.symbol,
		format_scaled(estimate.deviation, scale).text,
		format_scaled(estimate.low, scale).text, format_scaled(estimate.high, scale).text);
	end_sentence(report, summary.flags);
}

static void print_series(const struct report *report, size_t index)
{
	static const char *const nouns[NR_MODES] = {
		"", "process ", "cgroup ", "group ", "", "workload "
	};
	const struct series *series = &report->series[index];

	char *name __free(malloc) = text_escape(series->name);
	struct sheet sheet = sheet_new(report);

	if (report->options->mode == MODE_ALL)
		fputs("\n Energy of the whole machine", report->stream);
	else
		fprintf(report->stream, "\n Energy of %s'%s'", nouns[report->options->mode], name);
	if (series->nr_runs > 1)
		fprintf(report->stream, " (mean of %zu runs)", series->nr_runs);
	fputs(":\n\n", report->stream);
	for (size_t i = 0; i < report->nr_figures; i++)
		add_figure(&sheet, i, report_summary(report, index, i));
	sheet_print(&sheet);
	print_spread(report, index);
}

static void print_comparison(const struct report *report, size_t series)
{
	struct summary summary = report_change(report, series);
	const char *event = report->figures[report->headline].name;

	char *old __free(malloc) = text_escape(report->series[0].name);
	char *new __free(malloc) = text_escape(report->series[series].name);
	struct estimate change = summary.estimate;

	if (isnan(change.low)) {
		fprintf(report->stream, "\n Too little was counted to compare %s.\n", event);
		return;
	}
	if (change_is_significant(change))
		fprintf(report->stream, "\n '%s' uses %.1Lf%% %s %s than '%s'", new,
			fabsl(change.mean), change.mean > 0 ? "more" : "less", event, old);
	else if (report->nr_series > 2)
		fprintf(report->stream, "\n '%s' has no significant difference in %s from '%s'",
			new, event, old);
	else
		fprintf(report->stream, "\n There is no significant difference in %s", event);
	fprintf(report->stream, " (95%% interval %+.1Lf%% to %+.1Lf%%)", change.low, change.high);
	end_sentence(report, summary.flags);
}

static void print_summary(const struct report *report)
{
	unsigned int flags = report_flags(report);

	for (size_t i = 0; i < report->nr_series; i++) {
		if (report->series[i].nr_runs)
			print_series(report, i);
	}
	for (size_t i = 1; i < report->options->nr_compared; i++)
		print_comparison(report, i);
	fputs(report->options->whole ? "\n Here " WITH_SHARES ".\n" : "\n This is " CORE_ONLY ".\n",
	      report->stream);
	for (size_t i = 0; i < ARRAY_SIZE(meanings); i++) {
		if (flags & meanings[i].flag)
			fprintf(report->stream, " [%s] %s.\n", aet_flag_name(meanings[i].flag),
				meanings[i].text);
	}
	for (size_t i = 0; i < report->nr_notes; i++)
		fprintf(report->stream, " %s\n", report->notes[i]);
}

const struct writer text_writer = { NULL, print_interval, print_summary };
