/* SPDX-License-Identifier: MIT */
/*
 * Monitor groups that last for one measurement, named aet-stat-PID-N. If its tasks come
 * from a monitor group, "@" and that group's name follow if they fit, so that anyone can
 * tell whose they are. The maker holds a flock on the directory, so one whose lock is free
 * is an orphan.
 */
#ifndef LIBAET_TEMPORARY_H
#define LIBAET_TEMPORARY_H

#include "context.h"

struct temporary {
	char path[AET_PATH_SIZE], home[AET_PATH_SIZE];
	int lock;
};

/* For tasks that are now in @home. */
int temporary_create(struct temporary *temporary, const struct aet *aet, const char *home);
/* Whether @path is a temporary group for tasks of monitor group @lender, at any remove. */
bool temporary_borrows_from(const char *path, const char *lender);

/* Send a thread home, or if that is gone, to where its tasks went. */
int temporary_give_back(const struct temporary *temporary, const struct aet *aet, pid_t tid);
/* The same for all its threads. */
int temporary_empty(const struct temporary *temporary, const struct aet *aet);
/* Empty and remove it. It is closed even if that fails. */
int temporary_remove(struct temporary *temporary, const struct aet *aet);
/* Empty and remove the orphans that we are allowed to. */
void temporary_sweep(const struct aet *aet);

/*
 * Whoever takes a task out of a measurement must say so, or its maker would report
 * too little as if it were all. This does nothing to other kinds of group.
 */
void temporary_note_departure(const struct aet *aet, const char *from, const char *to);
/* Or removed. */
bool temporary_was_robbed(const struct temporary *temporary);

#endif
