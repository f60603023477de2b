// SPDX-License-Identifier: GPL-2.0-only
/* aet stat: setting up, tearing down, and the exit status. */
#include <math.h>
#include <signal.h>

#include "cli/command.h"
#include "figures.h"
#include "print.h"
#include "runs.h"
#include "signals.h"
#include "watch.h"

#define EXIT_ABOVE_LIMIT 1

/* Tasks are given back however the program exits. */
static struct session session;

static void give_back_tasks(void)
{
	if (session.borrowed && aet_custody_release(session.borrowed))
		print_failure();
	aet_custody_free(session.borrowed);
	session.borrowed = NULL;
}

/* The exit status of a measurement that ran to its end. */
static int judge(const struct report *report)
{
	const struct options *options = report->options;
	unsigned int flags = report_flags(report);
	int status = 0;

	if (report->figures[report->headline].kind == FIGURE_MISSING &&
	    (options->strict || !isnan(options->fail_above)))
		die("energy is missing, so no figure can pass; run 'aet doctor', or use -e");
	if (options->strict && flags)
		die("the figures are doubtful (%s); run 'aet doctor', or leave out --strict",
		    format_flags(flags, ", ").text);
	for (size_t i = 1; !isnan(options->fail_above) && i < report->nr_series; i++) {
		struct estimate change = report_change(report, i).estimate;

		if (isnan(change.low))
			die("too little was counted for --fail-above; run 'aet doctor'");
		if (change.low <= 0 || change.mean <= options->fail_above)
			continue;
		warning("'%s' uses %.1Lf%% more, and the limit is %g%%", report->series[i].name,
			change.mean, options->fail_above);
		status = EXIT_ABOVE_LIMIT;
	}
	return status;
}

static void open_session(void)
{
	const struct options *options = &session.options;

	session.aet = open_context();
	session.nr_subjects = options->nr_targets ?: 1;
	session.subjects = xcalloc(session.nr_subjects, sizeof(*session.subjects));
	for (size_t i = 0; i < session.nr_subjects; i++)
		must(aet_meter_new(session.aet, &session.subjects[i].meter));
	session.report = (struct report){ .options = options, .meter = session.subjects->meter };
	figures_choose(&session.report);

	session.signal_fd = signals_hold(!options->command);
	if (options->mode == MODE_COMMAND || options->mode == MODE_PID ||
	    options->mode == MODE_CGROUP)
		must(aet_custody_new(session.aet, session.subjects->meter, &session.borrowed));
	atexit(give_back_tasks);
}

static void close_session(void)
{
	report_close_stream(&session.report);
	free_report(&session.report);
	while (session.nr_subjects)
		aet_meter_free(session.subjects[--session.nr_subjects].meter);
	free(session.subjects);
	free_mark(&session.mark);
	aet_close(session.aet);
	free_options(&session.options);
}

int command_main(int argc, char **argv)
{
	int status;

	options_parse(&session.options, argc, argv);
	open_session();
	status = session.options.nr_targets ? watch_target(&session) : run_commands(&session);
	/* Before the report, whose reader may keep us waiting. */
	give_back_tasks();
	report_print(&session.report);
	/* A signal is the usual end of a watch, and no reason to let doubtful figures pass. */
	if (!status || !session.options.command)
		status = judge(&session.report) ?: status;
	close_session();
	if (status == 128 + SIGINT && !session.outlived_signal)
		signals_die_if_interrupted();
	return status;
}
