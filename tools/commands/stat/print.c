// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/error.h"
#include "print.h"
#include "report-csv.h"
#include "report-json.h"
#include "report-text.h"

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

void report_close_stream(struct report *report)
{
	if (fclose(report->stream))
		die("cannot write the report: %m; choose another file with -o");
}
