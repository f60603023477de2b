/* SPDX-License-Identifier: MIT */
/* The mount that a program has opened. */
#ifndef LIBAET_CONTEXT_H
#define LIBAET_CONTEXT_H

#include "error.h"

/* Below a mount. */
#define INFO_DIR	"/info/PERF_PKG_MON"
/* So that a mount, a group and a file below it fit in PATH_MAX. */
#define MOUNT_SIZE	(PATH_MAX / 2)

/* Only @process changes. Nothing else is kept open, so the mount can be unmounted. */
struct aet {
	struct aet_info info;
	char mount[MOUNT_SIZE];
	bool totals;	/* the counter files hold totals: aetfs without "raw" */
	struct process *process;	/* atomic */
};

static inline bool is_aetfs(const struct aet *aet)
{
	return aet->info.source == AET_SOURCE_AETFS;
}

#endif
