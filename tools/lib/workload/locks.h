/* SPDX-License-Identifier: GPL-2.0-only */
/* The locks that aet follow shares with the other commands. */
#ifndef AET_WORKLOAD_LOCKS_H
#define AET_WORKLOAD_LOCKS_H

#include <sys/stat.h>

#include "lib/base/base.h"

#define MOVES_LOCK_FILE	AET_WORKLOAD_DIR "/moves.lock"
/* The daemon holds an fcntl() lock on it, which readers can test and cannot take. */
#define DAEMON_LOCK_FILE AET_WORKLOAD_DIR "/daemon.lock"
/* A read lock on the byte at an account's id holds that workload in a group of its own. */
#define HOLDS_LOCK_FILE	AET_WORKLOAD_DIR "/holds.lock"

bool follow_is_running(void);

/*
 * resctrl cannot move a task only if it is still where it was seen. So the daemon
 * looks and moves under this lock, and root's other moves take it. -1 if there is none.
 */
int moves_lock(void);
void moves_unlock(int lock);

/* Returns a descriptor for hold_account(), or -1 with errno set. Closing it ends the holds. */
int holds_open(void);
bool hold_account(int holds, __u64 id);
/* Whether anyone else holds an account with an id from @first to @last. */
bool holds_have(int holds, __u64 first, __u64 last);

/* Let those read the file who can read one that is @like that. */
bool share_like(int fd, const struct stat *like);

#endif
