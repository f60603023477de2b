/* SPDX-License-Identifier: MIT */
/* The binary form of aetfs's snapshot file, which kernel/uapi/aet_counts.h defines. */
#ifndef LIBAET_SNAPSHOT_BINARY_H
#define LIBAET_SNAPSHOT_BINARY_H

#include "snapshot.h"

/* Fill and finish a new @snapshot. */
int snapshot_unpack(struct snapshot *snapshot, const void *bytes, size_t size);

#endif
