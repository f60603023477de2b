/* SPDX-License-Identifier: MIT */
/* Taking a snapshot from the source that a context has. */
#ifndef LIBAET_SNAPSHOT_READ_H
#define LIBAET_SNAPSHOT_READ_H

#include "context.h"
#include "snapshot.h"

/* Without its regions. */
int snapshot_read(const struct aet *aet, const struct selection *selection,
		  struct aet_snapshot **result);

#endif
