/* SPDX-License-Identifier: GPL-2.0-only */
/* A command that we run. */
#ifndef AET_STAT_CHILD_H
#define AET_STAT_CHILD_H

#include "lib/base/base.h"

/* Where a command starts. All may be zero. */
struct start {
	const struct aet *aet;
	const char *group;	/* it joins this before its exec */
	const char *input;	/* the file that is its standard input */
};

struct child {
	pid_t pid;		/* 0 unless it is running */
	int status;		/* as a shell gives it */
	bool killed;		/* by a signal */
	bool has_orphans;	/* we adopt, and it or a descendant still runs */
	bool strayed;		/* it or an orphan ended outside our groups */
	double user, system;	/* seconds, with the descendants that were waited for */
	__u64 sleeps;		/* of them all */
};

/* If @argv cannot be run, the reason is printed and we exit. */
void child_start(struct child *child, char *const *argv, struct start start);
/* Pass on the signals that have come, and notice its end. @borrowed may be NULL. */
void child_attend(struct child *child, const struct aet_custody *borrowed);
/* Whether what a command leaves running becomes our child, from now on. */
void child_adopt_orphans(bool adopt);

#endif
