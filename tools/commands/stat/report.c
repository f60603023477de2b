// SPDX-License-Identifier: GPL-2.0-only
/* Collecting runs and notes, summing them up. */
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/error.h"
#include "report.h"

static const struct writer *const writers[NR_FORMATS] = {
	[FORMAT_TEXT] = &text_writer,
	[FORMAT_CSV] = &csv_writer,
	[FORMAT_JSON] = &json_writer,
};

static const char *file_of(const struct report *report)
{
	const char *path = report->options->output;

	return path && strcmp(path, "-") ? path : NULL;
}

void report_open_stream(struct report *report)
{
	const char *path = report->options->output;
	int standard = path ? STDOUT_FILENO : STDERR_FILENO;
	/* Standard error gets a buffer too, so that the command's output cannot split a line. */
	int fd = file_of(report) ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666) :
				   fcntl(standard, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

	report->stream = fd < 0 ? NULL : fdopen(fd, "w");
	if (!report->stream)
		die("cannot write to %s: %m; choose another file with -o",
		    path ?: "standard error");
}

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

static const struct writer *writer_of(struct report *report)
{
	const struct writer *writer = writers[report->options->format];
	struct stat status;

	if (report->begun)
		return writer;
	report->begun = true;
	if (file_of(report) && !fstat(fileno(report->stream), &status) && S_ISREG(status.st_mode) &&
	    ftruncate(fileno(report->stream), 0))
		die("cannot replace %s: %m; choose another file with -o", file_of(report));
	if (writer->begin)
		writer->begin(report);
	return writer;
}

void report_print_interval(struct report *report, size_t series, double time,
			   const struct value *values)
{
	writer_of(report)->interval(report, series, time, values);
	report->nr_intervals += series + 1 == report->nr_series;
	fflush(report->stream);
}

void report_print(struct report *report)
{
	writer_of(report)->summary(report);
	if (fflush(report->stream))
		die("cannot write the report: %m; choose another file with -o");
	if (ferror(report->stream))
		die("could not write all of the report; choose another file with -o");
}

void report_close(struct report *report)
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
	if (fclose(report->stream))
		die("cannot write the report: %m; choose another file with -o");
}
