/* SPDX-License-Identifier: GPL-2.0-only */
/* What the other commands need to know of aet follow. */
#ifndef AET_WORKLOAD_H
#define AET_WORKLOAD_H

#include "lib/base/base.h"

#define MOVES_LOCK_FILE	AET_WORKLOAD_DIR "/moves.lock"
/* The daemon holds an fcntl() lock on it, which readers can test and cannot take. */
#define DAEMON_LOCK_FILE AET_WORKLOAD_DIR "/daemon.lock"

#define IDLE_NAME "(idle)"

bool follow_is_running(void);

/*
 * resctrl cannot move a task only if it is still where it was seen. So the daemon
 * looks and moves under this lock, and root's other moves take it. -1 if there is none.
 */
int moves_lock(void);
void moves_unlock(int lock);

/* One that has nothing else. */
struct aet_workload workload_named(const char *kind, const char *name);
/* With its texts, in one piece that is to be freed. */
struct aet_workload *workload_copy(const struct aet_workload *workload);
/*
 * Any group as a workload, so that all of them add up to the machine. One that the
 * daemon did not make has the kind "group". To be freed.
 */
struct aet_workload *workload_of(const struct aet_group *group, bool following);
/* Whether a shell @pattern matches its name, or its kind, a colon and its name. */
bool workload_matches(const struct aet_workload *workload, const char *pattern);

#endif
