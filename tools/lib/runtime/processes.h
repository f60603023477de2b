/* SPDX-License-Identifier: GPL-2.0-only */
/* What a runtime's processes, and a workload's own, tell. */
#ifndef AET_RUNTIME_PROCESSES_H
#define AET_RUNTIME_PROCESSES_H

#include "identity.h"
#include "lib/base/task.h"

/* Those in the identity's part and below it, sorted. */
struct tids threads_of(const struct host *host, const struct identity *identity);
/* The real one. -1 if it has gone. */
uid_t process_uid(const struct host *host, pid_t pid);

#endif
