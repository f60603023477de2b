/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_STAT_OPTIONS_H
#define AET_STAT_OPTIONS_H

#include "lib/base/task.h"

/* Commands to compare, or groups to watch. */
#define MAX_SERIES 64

enum format { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON, NR_FORMATS };
enum mode { MODE_COMMAND, MODE_PID, MODE_CGROUP, MODE_GROUP, MODE_ALL, MODE_WORKLOAD, NR_MODES };

struct options {
	enum mode mode;
	const char *targets[MAX_SERIES];	/* of -p or --cgroup, or of each --group */
	size_t nr_targets;
	struct tids pids;
	char **command;		/* the operands, or NULL; beside a target it only sets the time */
	size_t nr_compared;	/* with --compare, each operand is a line for the shell */
	const char *prepare, *input;
	bool steal, strict, ignore_failure, wait, whole;
	unsigned int runs, warmups;
	double fail_above;	/* percent, or NAN */
	__u64 interval_ns;	/* 0 without -I */
	__u64 max_intervals;	/* 0 for no limit */

	char *events;		/* comma-separated, or NULL for all */
	enum format format;
	const char *separator;
	const char *output;
	bool header, per_package;
};

/* Dies of a bad command line. */
void options_parse(struct options *options, int argc, char **argv);
void free_options(struct options *options);

#endif
