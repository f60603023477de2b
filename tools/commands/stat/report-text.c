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

/* A figure's line stays open for those that are derived from it. */
struct sheet {
	const struct report *report;
	struct table *table;
	char *texts[NR_COLUMNS];
	enum row_look look;
};

static struct sheet sheet_new(const struct report *report)
{
	static const struct table_style style = { .no_header = true };
	static struct column columns[NR_COLUMNS];

	for (int i = 0; i < NR_COLUMNS; i++) {
		columns[i].formats = IF_USED;
		if (i == TIME || i == NUMBER || i == DEVIATION)
			columns[i].type = COLUMN_RIGHT;
	}
	return (struct sheet){
		.report = report, .table = table_new(report->stream, &style, columns, NR_COLUMNS)
	};
}

static void set(struct sheet *sheet, int column, char *text)
{
	free(sheet->texts[column]);
	sheet->texts[column] = text;
}

static void end_line(struct sheet *sheet)
{
	struct cell cells[NR_COLUMNS] = {};

	for (int i = 0; i < NR_COLUMNS; i++)
		cells[i].text = sheet->texts[i] ?: "";
	if (sheet->texts[NAME])
		table_add_row(sheet->table, cells, sheet->look);
	for (int i = 0; i < NR_COLUMNS; i++)
		set(sheet, i, NULL);
}

static void sheet_print(struct sheet *sheet)
{
	end_line(sheet);
	table_finish(sheet->table, NULL, NULL);
}

static void add_flags(struct sheet *sheet, unsigned int flags)
{
	if (!flags)
		return;
	set(sheet, FLAGS, xasprintf("[%s]", format_flags(flags, ", ").text));
	sheet->look = LOOK_DOUBT;
}

static void add_figure(struct sheet *sheet, size_t index, struct summary summary)
{
	const struct figure *figure = &sheet->report->figures[index];
	const struct aet_package *package = figure_package(sheet->report, figure);
	struct estimate estimate = summary.estimate;
	struct scale scale = scale_for(estimate.mean, figure->unit, figure->whole);

	if (figure->kind == FIGURE_DERIVED) {
		if (!isnan(estimate.mean))
			set(sheet, DERIVED,
			    xasprintf("# %s %s",
				      format_quantity(estimate.mean, figure->unit).text,
				      figure->label));
		add_flags(sheet, summary.flags);
		return;
	}
	end_line(sheet);
	if (package)
		set(sheet, PACKAGE, xasprintf("S%d", package->id));
	else if (sheet->report->options->per_package)
		set(sheet, PACKAGE, xasprintf("all"));
	set(sheet, NUMBER,
	    xasprintf("%*s", NUMBER_WIDTH,
		      isnan(estimate.mean) ? "<not counted>" :
		      format_scaled(estimate.mean, scale).text));
	set(sheet, UNIT, xasprintf("%-2s", scale.symbol));
	set(sheet, NAME, xasprintf("%s", figure->name));
	if (estimate.mean > 0 && !isnan(estimate.deviation))
		set(sheet, DEVIATION,
		    xasprintf("+- %.2Lf%%",
			      100 * estimate.deviation / estimate.mean));
	sheet->look = index == sheet->report->headline ? LOOK_BOLD : LOOK_PLAIN;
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
		set(&sheet, TIME, xasprintf("%9.3f", time));
		if (report->nr_series > 1)
			set(&sheet, TARGET, xasprintf("%s", report->series[series].name));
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
