/* SPDX-License-Identifier: MIT */
/*
 * Sections of a program. A thread, or the process, has a stopwatch while it has any. That is
 * read at each begin and end, and the reading is added to all the sections that are open.
 */
#ifndef LIBAET_SECTION_H
#define LIBAET_SECTION_H

#include "stopwatch.h"

/* The open sections of a thread or of the process. */
struct stack {
	struct aet_stopwatch *stopwatch;	/* while there are any */
	struct open_section {
		size_t name;		/* its index among the totals */
		struct aet_result sum;	/* so far */
	} open[AET_MAX_DEPTH];
	size_t depth;
};

struct thread {
	struct runner runner;
	struct stack stack;
	struct sections *sections;
};

struct sections {
	struct stopwatches stopwatches;	/* its lock covers the rest too */
	struct stack process;
	struct total {
		char *name;
		struct aet_result sum;
	} *totals;
	size_t nr_totals;
};

/* These need the lock. */
int section_begin(struct thread *caller, const char *name, enum aet_scope scope);
/* @sum is filled in whenever a section has ended, even if that fails. */
int section_end(struct thread *caller, const char *name, struct aet_result *sum);
/* Or NULL. */
struct total *section_total(const struct sections *sections, const char *name);

#endif
