/* SPDX-License-Identifier: GPL-2.0-only */
/* A table of numbers in few bits, with a checksum. Documentation/history.md has the code. */
#ifndef AET_HISTORY_PACKING_H
#define AET_HISTORY_PACKING_H

#include "lib/base/base.h"

#define MAX_PACKED_COLUMNS 8

/* @table has one line after another. The result is to be freed. */
void *pack(const __u64 *table, size_t lines, size_t columns, size_t *size);
/* Likewise; or NULL if @data is damaged. */
__u64 *unpack(const void *data, size_t size, size_t columns, size_t *lines);

/* 0, -1, 1, -2 and so on are stored as 0, 1, 2, 3. */
static inline __u64 zigzag(__s64 value)
{
	return (__u64)value << 1 ^ (value < 0 ? ~0ULL : 0);
}

static inline __s64 unzigzag(__u64 value)
{
	return value >> 1 ^ -(value & 1);
}

#endif
