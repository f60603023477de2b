// SPDX-License-Identifier: GPL-2.0-only
/* Collecting runs and notes, summing them up. */
#include "report.h"

void report_add_series(struct report *report, char *name)
{
	report->series[report->nr_series++].name = name;
}

void report_add_run(struct report *report, size_t index, struct run run)
{
	struct series *series = &report->series[index];

	*(struct run *)append(&series->runs, &series->nr_runs, sizeof(run)) = run;
}

void report_note(struct report *report, const char *format, ...)
{
	char raw[2048];
	va_list args;

	va_start(args, format);
	vsnprintf(raw, sizeof(raw), format, args);
	va_end(args);
	*(char **)append(&report->notes, &report->nr_notes, sizeof(char *)) = text_escape(raw);
}

static long double *collect(const struct series *series, size_t figure, unsigned int *flags)
{
	long double *numbers = xcalloc(series->nr_runs, sizeof(*numbers));

	for (size_t i = 0; i < series->nr_runs; i++) {
		numbers[i] = series->runs[i].values[figure].number;
		*flags |= series->runs[i].values[figure].flags;
	}
	return numbers;
}

struct summary report_summary(const struct report *report, size_t index, size_t figure)
{
	const struct series *series = &report->series[index];
	struct summary summary = {};

	long double *numbers __free(malloc) = collect(series, figure, &summary.flags);

	summary.estimate = estimate_mean(numbers, series->nr_runs);
	return summary;
}

struct summary report_change(const struct report *report, size_t index)
{
	const struct series *old = &report->series[0], *new = &report->series[index];
	struct summary summary = {};

	long double *first __free(malloc) = collect(old, report->headline, &summary.flags);
	long double *second __free(malloc) = collect(new, report->headline, &summary.flags);

	summary.estimate = estimate_change(first, second, old->nr_runs < new->nr_runs ?
					   old->nr_runs : new->nr_runs);
	return summary;
}

unsigned int report_flags(const struct report *report)
{
	unsigned int flags = 0;

	for (size_t s = 0; s < report->nr_series; s++) {
		for (size_t f = 0; f < report->nr_figures; f++)
			free(collect(&report->series[s], f, &flags));
	}
	return flags;
}

void free_report(struct report *report)
{
	for (size_t s = 0; s < report->nr_series; s++) {
		struct series *series = &report->series[s];

		while (series->nr_runs)
			free(series->runs[--series->nr_runs].values);
		free(series->runs);
		free(series->name);
	}
	while (report->nr_notes)
		free(report->notes[--report->nr_notes]);
	free(report->notes);
	free(report->figures);
}
