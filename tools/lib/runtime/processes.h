/* SPDX-License-Identifier: GPL-2.0-only */
/* What a runtime's processes tell. A workload's own can forge their command lines. */
#ifndef AET_RUNTIME_PROCESSES_H
#define AET_RUNTIME_PROCESSES_H

#include "files.h"
#include "lib/base/task.h"

/* Those in the workload's cgroup and below it, sorted. */
struct tids threads_of(const struct host *host, const struct identity *identity);
/* The real one. -1 if it has gone. */
uid_t process_uid(const struct host *host, pid_t pid);
bool process_runs(const struct host *host, pid_t pid, const char *program);
/* None if it has gone. */
struct texts process_arguments(const struct host *host, pid_t pid);
/* The value of "NAME VALUE" or "NAME=VALUE" among them, or NULL. */
const char *option_in(const struct texts *arguments, const char *name);
/* The arguments of what started a container and stays outside it: conmon, a shim, LXC's monitor. */
struct texts monitor_arguments(const struct host *host, const struct identity *identity);
/*
 * Add an option's value from each process of that user that runs a @program: "dockerd" or
 * "containerd". A daemon that has only just started may be missed.
 */
void daemon_options(const struct host *host, uid_t uid, const char *program, const char *name,
		    struct texts *values);

#endif
