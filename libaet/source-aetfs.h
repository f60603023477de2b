/* SPDX-License-Identifier: MIT */
/* Reading aetfs's snapshot file, and no more of it than is wanted. */
#ifndef LIBAET_SOURCE_AETFS_H
#define LIBAET_SOURCE_AETFS_H

#include "context.h"
#include "snapshot.h"

/* Fill and finish a new @snapshot. */
int source_read_aetfs(const struct aet *aet, const struct selection *selection,
		      struct snapshot *snapshot);

#endif
