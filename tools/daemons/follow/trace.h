/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the kernel's tracepoints say of cgroups. It is only ever a hint where to look:
 * a task's name is in the same text, so anyone can forge a line.
 */
#ifndef AET_FOLLOW_TRACE_H
#define AET_FOLLOW_TRACE_H

#include "lib/base/base.h"

struct trace_handlers {
	void (*task_arrived)(void *context, pid_t pid);
	void (*cgroup_emptied)(void *context, const char *cgroup);
	void (*events_lost)(void *context);
};

/* Returns a descriptor that is readable when there is news, or -1 with errno set. */
int trace_open(void);
/* Take a part of what has come. Returns whether there was any. */
bool trace_read(int fd, const struct trace_handlers *handlers, void *context);
/* Remove our trace instance, if there is one. Its descriptor is closed already. */
void trace_remove(void);

#endif
