/* SPDX-License-Identifier: GPL-2.0-only */
/* Whose a cgroup is. Any thread can make these calls. */
#ifndef AET_RUNTIME_RUNTIME_H
#define AET_RUNTIME_RUNTIME_H

#include "identity.h"

/* In place of a cgroup, for the kernel's threads. */
#define KERNEL_CGROUP	"(kernel)"
/* What lies deeper belongs to its ancestor at this depth. */
#define MAX_CGROUP_DEPTH 16

/*
 * The workload of a path as in /proc/PID/cgroup, with the attributes that the path gives. It
 * cannot fail or block: it only asks cgroupfs for the status of the cgroup and its ancestors.
 */
struct identity runtime_recognise(const struct host *host, const char *cgroup);

/*
 * Add what the runtime's files and processes say, which can take any time. It changes nothing
 * but the attributes and the tenant of @identity, and keeps those that it cannot find now.
 * Returns LOOK_UP_* bits.
 */
unsigned int runtime_look_up(const struct host *host, struct identity *identity);

#endif
