// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "child.h"
#include "cli/error.h"
#include "input.h"
#include "measure.h"
#include "print.h"
#include "runs.h"
#include "signals.h"

/* Counts arrive in steps of 2 ms, so less than this is a coarse figure. */
#define SHORT_CPU_SECONDS 0.05

struct progress {
	unsigned int round;		/* from 0, with the warm-ups */
	double cpu_seconds[MAX_SERIES];	/* of each command's counted runs */
	size_t survivors;
	size_t failures;
	int status;			/* of the run that stopped the others */
};

static char *join_words(char *const *words)
{
	size_t size = 0;
	char *text, *end;

	for (size_t i = 0; words[i]; i++)
		size += strlen(words[i]) + 1;
	text = xcalloc(size, 1);
	end = stpcpy(text, words[0]);
	while (*++words)
		end = stpcpy(stpcpy(end, " "), *words);
	return text;
}

/* Such as "Warm-up 1 of 2". */
static struct phrase name_round(const struct options *options, unsigned int round)
{
	bool warmup = round < options->warmups;
	struct phrase phrase;

	snprintf(phrase.text, sizeof(phrase.text), "%s %u of %u", warmup ? "Warm-up" : "Run",
		 round + 1 - (warmup ? 0 : options->warmups),
		 warmup ? options->warmups : options->runs);
	return phrase;
}

/* With @round past the last, this only clears the line. */
static void show_progress(const struct session *session, unsigned int round)
{
	const struct options *options = &session->options;
	const struct report *report = &session->report;

	if (options->warmups + options->runs == 1 || !isatty(STDERR_FILENO) ||
	    !strcmp(getenv("TERM") ?: "dumb", "dumb"))
		return;
	fputs("\r\033[K", stderr);
	if (round == options->warmups + options->runs)
		return;
	fprintf(stderr, "%s ", name_round(options, round).text);
	for (size_t i = 0; i < report->nr_series && report->series[i].nr_runs; i++) {
		const struct series *series = &report->series[i];
		const struct run *latest = &series->runs[series->nr_runs - 1];
		long double last = latest->values[report->headline].number;

		if (!isnan(last))
			fprintf(stderr, "[%s] ",
				format_quantity(last, report->figures[report->headline].unit).text);
	}
}

/* Returns whether to go on. */
static bool run_preparation(struct session *session, struct progress *progress)
{
	char *const shell[] = { "/bin/sh", "-c", "--", (char *)session->options.prepare, NULL };
	struct pollfd signals = { .fd = session->signal_fd, .events = POLLIN };
	struct child child;

	if (!session->options.prepare)
		return true;
	child_start(&child, shell, (struct start){ .input = "/dev/null" });
	while (child.pid) {
		poll(&signals, 1, -1);
		child_attend(&child, NULL);
	}
	progress->status = signals_received() ? 128 + signals_received() : child.status;
	if (progress->status)
		report_note(&session->report, "%s was not made: --prepare ended with status %d.",
			    name_round(&session->options, progress->round).text, child.status);
	return !progress->status;
}

/* Returns whether to go on. */
static bool run_once(struct session *session, size_t index, struct progress *progress)
{
	const struct options *options = &session->options;
	char *const shell[] = { "/bin/sh", "-c", "--", options->command[index], NULL };
	struct run run = measure_command(session, options->nr_compared ? shell : options->command);
	bool alone = options->warmups + options->runs == 1;
	bool stop = signals_received() || (run.status && !options->ignore_failure);
	const char *name = session->report.series[index].name;

	/* These are the shell's words for a command that never ran, which -i does not excuse. */
	if (options->nr_compared &&
	    (run.status == EXIT_NOT_FOUND || run.status == EXIT_CANNOT_RUN)) {
		warning("cannot run '%s' (status %d); check it in a shell", name, run.status);
		exit(run.status);
	}
	session->outlived_signal = alone && !run.killed;
	if (stop)
		progress->status = alone || !signals_received() ? run.status :
								  128 + signals_received();
	if (stop && alone && run.status)
		report_note(&session->report, "'%s' ended with status %d.", name, run.status);
	else if (stop && !alone)
		report_note(&session->report, "%s: '%s' ended with status %d; it is left out%s.",
			    name_round(options, progress->round).text, name, run.status,
			    signals_received() ? "" : " and the rest were not made (see -i)");
	/* A run that was cut short would spoil the mean of the others. */
	if (progress->round < options->warmups || (stop && !alone)) {
		free(run.values);
		return !stop;
	}
	report_add_run(&session->report, index, run);
	progress->cpu_seconds[index] += run.cpu_seconds;
	progress->survivors += run.survivors;
	progress->failures += run.status && !stop;
	return !stop;
}

static void note_progress(struct report *report, const struct progress *progress)
{
	for (size_t i = 0; i < report->nr_series; i++) {
		if (report->series[i].nr_runs && progress->cpu_seconds[i] < SHORT_CPU_SECONDS) {
			report_note(report, "Under %.0f ms of CPU time gives a coarse figure; %s",
				    1000 * SHORT_CPU_SECONDS, "measure more runs with -r.");
			break;
		}
	}
	if (progress->survivors)
		report_note(report, "%zu %s outlived the command; %s", progress->survivors,
			    progress->survivors == 1 ? "process" : "processes",
			    "energy used after its end is not counted (see --wait).");
	if (progress->failures)
		report_note(report, "%zu of the counted runs failed.", progress->failures);
}

int run_commands(struct session *session)
{
	const struct options *options = &session->options;
	unsigned int rounds = options->warmups + options->runs;
	struct report *report = &session->report;
	struct input input = { .start = -1 };
	struct progress progress = {};
	bool going = true;

	for (size_t i = 0; i < options->nr_compared; i++)
		report_add_series(report, xstrdup(options->command[i]));
	if (!options->nr_compared)
		report_add_series(report, join_words(options->command));
	/* No file is made for a report until we know that we can measure. */
	must(aet_custody_prepare(session->borrowed, 0, session_may_take(session), NULL));
	report_open_stream(report);
	if (rounds > 1 && !options->input)
		input = input_mark();
	for (; going && progress.round < rounds; progress.round++) {
		show_progress(session, progress.round);
		/* They take turns to go first, so that none always finds the caches warm. */
		for (size_t i = 0; going && i < report->nr_series; i++) {
			if (progress.round || i)
				input_rewind(&input);
			going = run_preparation(session, &progress) &&
				run_once(session, (progress.round + i) % report->nr_series,
					 &progress);
		}
	}
	show_progress(session, rounds);
	note_progress(report, &progress);
	return progress.status;
}
