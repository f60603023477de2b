// SPDX-License-Identifier: GPL-2.0-only
/*
 * The report as CSV. The fields up to the event are those of perf stat:
 * [time,] [package, CPUs,] value, unit, event, flags, deviation, low, high, runs, target
 */
#include <math.h>
#include <string.h>

#include "lib/table/csv.h"
#include "report-csv.h"

struct row {
	double time;
	const struct aet_package *package;
	const char *name, *unit;
	struct summary summary;
	size_t runs;
	const char *target;
};

static struct csv csv_of(const struct report *report)
{
	return (struct csv){ .stream = report->stream, .separator = report->options->separator };
}

static void print_header(const struct report *report)
{
	struct csv csv = csv_of(report);

	if (!report->options->header)
		return;
	if (report->options->interval_ns)
		csv_titles(&csv, "time");
	if (report->options->per_package)
		csv_titles(&csv, "package cpus");
	csv_titles(&csv, "value unit figure flags deviation low high runs target");
	csv_end_row(&csv);
}

static void put_row(const struct report *report, const struct row *row)
{
	struct csv csv = csv_of(report);
	char package[16] = "all";

	if (report->options->interval_ns)
		csv_number(&csv, row->time, "summary");
	if (report->options->per_package) {
		if (row->package)
			snprintf(package, sizeof(package), "S%d", row->package->id);
		csv_word(&csv, package);
		csv_number(&csv, row->package ? row->package->nr_cpus : NAN, "");
	}
	csv_number(&csv, row->summary.estimate.mean, "<not counted>");
	csv_word(&csv, row->unit);
	csv_word(&csv, row->name);
	csv_word(&csv, format_flags(row->summary.flags, "+").text);
	csv_number(&csv, row->summary.estimate.deviation, "");
	csv_number(&csv, row->summary.estimate.low, "");
	csv_number(&csv, row->summary.estimate.high, "");
	csv_number(&csv, row->runs, "");
	csv_name(&csv, row->target);
	csv_end_row(&csv);
}

/* No event's row repeats the others, so that they can be added up. */
static void put_figure(const struct report *report, const struct figure *figure, struct row row)
{
	row.package = figure_package(report, figure);
	row.name = figure->name;
	row.unit = figure->unit;
	if (row.package || !report->options->per_package || !figure->in_intervals)
		put_row(report, &row);
}

static void print_interval(const struct report *report, size_t series, double time,
			   const struct value *values)
{
	for (size_t i = 0; i < report->nr_figures; i++) {
		if (report->figures[i].in_intervals)
			put_figure(report, &report->figures[i], (struct row){
				.time = time, .runs = 1, .target = report->series[series].name,
				.summary = { { values[i].number, NAN, NAN, NAN }, values[i].flags },
			});
	}
}

static void put_series(const struct report *report, size_t index)
{
	const struct series *series = &report->series[index];

	for (size_t i = 0; i < report->nr_figures; i++) {
		if (!report->options->interval_ns || !report->figures[i].in_intervals)
			put_figure(report, &report->figures[i], (struct row){
				.time = NAN, .runs = series->nr_runs, .target = series->name,
				.summary = report_summary(report, index, i),
			});
	}
}

static void print_summary(const struct report *report)
{
	for (size_t i = 0; i < report->nr_series; i++)
		put_series(report, i);
	for (size_t i = 1; i < report->options->nr_compared; i++)
		put_row(report, &(struct row){
			.name = "difference", .unit = "percent",
			.summary = report_change(report, i),
			.runs = report->series[i].nr_runs, .target = report->series[i].name,
		});
	for (size_t i = 0; i < report->nr_notes; i++)
		fprintf(report->stream, "# %s\n", report->notes[i]);
}

const struct writer csv_writer = { print_header, print_interval, print_summary };
