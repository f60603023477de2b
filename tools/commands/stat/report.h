/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A report has one list of figures: events, what follows from them, and times. Each
 * run gives each figure a value. The three formats only print these. Numbers are
 * long double, which holds a 64-bit count exactly; NAN means "not counted".
 */
#ifndef AET_STAT_REPORT_H
#define AET_STAT_REPORT_H

#include "lib/table/table.h"
#include "options.h"
#include "statistics.h"
#include "subject.h"

#define WHOLE_MACHINE (-1)

/* What is measured beside the events. */
enum extra {
	EXTRA_ELAPSED, EXTRA_USER, EXTRA_SYSTEM, EXTRA_CPU, EXTRA_COVERAGE, EXTRA_PACKAGE,
	EXTRA_DRAM, NR_EXTRAS
};

enum figure_kind { FIGURE_EVENT, FIGURE_DERIVED, FIGURE_EXTRA, FIGURE_MISSING };

struct figure {
	const char *name, *unit;
	const char *label;	/* a derived figure's, which follows the event that it is from */
	enum figure_kind kind;
	int package;		/* a position in the topology, or WHOLE_MACHINE */
	bool whole;		/* it has no fraction */
	bool in_intervals;
	/* The value is factor * event / divisor, each of which may be -1 for none. */
	int event, divisor, extra;
	double factor;
};

struct value {
	long double number;
	unsigned int flags;
};

struct run {
	struct value *values;	/* one for each figure */
	int status;		/* of the command */
	bool killed;		/* by a signal */
	double cpu_seconds;
	size_t survivors;	/* processes that outlived it */
};

/* The runs of one command or target. */
struct series {
	char *name;
	struct run *runs;
	size_t nr_runs;
};

struct summary {
	struct estimate estimate;
	unsigned int flags;
};

struct report {
	const struct options *options;
	const struct aet_meter *meter;
	FILE *stream;
	bool begun;		/* something has been written */
	struct figure *figures;
	size_t nr_figures;
	size_t headline;	/* the figure that is compared: energy, if it was asked for */
	struct series series[MAX_SERIES];
	size_t nr_series;
	char **notes;		/* sentences for people, escaped */
	size_t nr_notes;
	size_t nr_intervals;	/* printed so far */
};

/* Takes over @name. */
void report_add_series(struct report *report, char *name);
/* Takes over the run's values. */
void report_add_run(struct report *report, size_t series, struct run run);
__printf(2, 3) void report_note(struct report *report, const char *format, ...);
struct summary report_summary(const struct report *report, size_t series, size_t figure);
/* Of a series' headline against the first's, in percent. */
struct summary report_change(const struct report *report, size_t series);
/* Those of all values. */
unsigned int report_flags(const struct report *report);
void free_report(struct report *report);

/* One format. */
struct writer {
	void (*begin)(const struct report *report);	/* or NULL */
	void (*interval)(const struct report *report, size_t series, double time,
			 const struct value *values);
	void (*summary)(const struct report *report);
};

static inline const struct aet_package *figure_package(const struct report *report,
						       const struct figure *figure)
{
	return figure->package == WHOLE_MACHINE ? NULL :
	       &report->meter->topology->packages[figure->package];
}

#endif
