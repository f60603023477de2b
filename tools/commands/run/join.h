/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_RUN_JOIN_H
#define AET_RUN_JOIN_H

#include "lib/base/task.h"
#include "lib/base/base.h"

/*
 * Move thread @tid, or the caller for 0, and return whether it moved: it may be there
 * already, or gone. Dies if it would leave a monitor group, unless told to @steal.
 */
bool join_thread(const struct aet *aet, pid_t tid, const char *name, bool steal);
/* Move running processes, with their threads and descendants. */
void join_processes(const struct aet *aet, const struct tids *pids, const char *name, bool steal);

#endif
