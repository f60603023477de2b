/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Whether a command has had a daemon do its work, as "docker run" does. That takes two signs:
 * it was connected to a process outside its group, and work was then done on that side, by
 * that process, by its descendants, or by new ones that were put in a cgroup of their own.
 */
#ifndef AET_STAT_DELEGATION_H
#define AET_STAT_DELEGATION_H

#include "connections.h"
#include "lib/base/base.h"

struct delegation {
	const struct aet_custody *borrowed;
	const struct client *client;	/* a program that we know, if one has run */
	struct connections connections;
	bool looked, connected;
	pid_t last_pid;			/* the newest process at the last look */
	struct outsider *outsiders;
	size_t nr_outsiders;
};

void delegation_begin(struct delegation *delegation, const struct aet_custody *borrowed,
		      pid_t command, const char *program);
/* With the command's present threads. */
void delegation_look(struct delegation *delegation, const struct tids *threads);
/*
 * If work was left out, a sentence that says whose and how to measure it, to be freed; or NULL.
 * Once the command has @ended, work that has only begun counts too.
 */
char *delegation_explain(const struct delegation *delegation, double cpu_seconds,
			 double elapsed_seconds, bool ended);
void free_delegation(struct delegation *delegation);

#endif
