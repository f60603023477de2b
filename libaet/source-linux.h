/* SPDX-License-Identifier: MIT */
/* A snapshot from a walk of the counter files of Linux's own driver. */
#ifndef LIBAET_SOURCE_LINUX_H
#define LIBAET_SOURCE_LINUX_H

#include "context.h"
#include "snapshot.h"

/* Fill and finish a new @snapshot. */
int source_read_linux(const struct aet *aet, const struct selection *selection,
		      struct snapshot *snapshot);

#endif
