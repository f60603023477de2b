/* SPDX-License-Identifier: GPL-2.0-only */
/* The locks that aet follow shares with the other commands. */
#ifndef AET_WORKLOAD_LOCKS_H
#define AET_WORKLOAD_LOCKS_H

#include "lib/base/base.h"

#define MOVES_LOCK_FILE	AET_WORKLOAD_DIR "/moves.lock"
/* The daemon holds an fcntl() lock on it, which readers can test and cannot take. */
#define DAEMON_LOCK_FILE AET_WORKLOAD_DIR "/daemon.lock"

bool follow_is_running(void);

/*
 * resctrl cannot move a task only if it is still where it was seen. So the daemon
 * looks and moves under this lock, and root's other moves take it. -1 if there is none.
 */
int moves_lock(void);
void moves_unlock(int lock);

#endif
