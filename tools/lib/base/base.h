/* SPDX-License-Identifier: GPL-2.0-only */
/* What every part of the programs starts from: libaet, and allocations that cannot fail. */
#ifndef AET_BASE_H
#define AET_BASE_H

#include <aet.h>

#include "common/util.h"

#define DESCRIPTION_SIZE 256
/* In microjoules, of the zones that a VM is shown: 292 years of a kilowatt. No real one has it. */
#define GUEST_RANGE "9223372036854775807"

static inline void free_context(struct aet **aet)
{
	aet_close(*aet);
}

static inline void free_snapshot(struct aet_snapshot **snapshot)
{
	aet_snapshot_free(*snapshot);
}

static inline void free_regions(struct aet_regions **regions)
{
	aet_regions_free(*regions);
}

/* The program defines this. */
__noreturn void out_of_memory(void);
/* Return @pointer, unless it is NULL. */
void *allocated(void *pointer);
void *xcalloc(size_t count, size_t size);
char *xstrdup(const char *text);
__printf(1, 0) char *vformat(const char *format, va_list args);
__printf(1, 2) char *xasprintf(const char *format, ...);
/* As try_append(). */
void *append(void *array, size_t *count, size_t size);
/* An array of @count elements that are not set, which append() can lengthen. */
void *array_new(size_t count, size_t size);

/* As aet_escape(), to be freed. */
char *text_escape(const char *raw);

static inline int snapshot_read_energy(const struct aet *aet, struct aet_snapshot **snapshot)
{
	return aet_snapshot_read_events(aet, (const char *[]){ AET_ENERGY_EVENT, NULL }, snapshot);
}

#endif
