/* SPDX-License-Identifier: GPL-2.0-only */
/* Memory, small files, numbers, time and options. Running out of memory ends the program. */
#ifndef AET_UTIL_H
#define AET_UTIL_H

#include <aet.h>
#include <getopt.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <time.h>

#include "error.h"

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define BIT(n)			(1U << (n))
#define NSEC_PER_MSEC		1000000ULL
#define NSEC_PER_SEC		1000000000ULL

#define DESCRIPTION_SIZE	256
#define RESCTRL_DIR		"/sys/fs/resctrl"
#define SYSFS_DIR		"/sys/kernel/intel_aet"

/* "char *text __free(malloc) = ..." is freed when it goes out of scope. */
#define __free(kind)		__attribute__((__cleanup__(free_##kind)))

static inline void free_malloc(void *pointer)
{
	free(*(void **)pointer);
}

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

/* The context for the mount that $AET_MOUNT names, or the best one; or death. */
struct aet *open_context(void);

/* Return @pointer, unless it is NULL. */
void *allocated(void *pointer);
void *xcalloc(size_t count, size_t size);
char *xstrdup(const char *text);
__printf(1, 0) char *vformat(const char *format, va_list args);
__printf(1, 2) char *xasprintf(const char *format, ...);
/*
 * Lengthen an array that began as NULL by one zeroed element, and return that element:
 * append(&rows, &nr_rows, sizeof(*rows)). Earlier elements may move.
 */
void *append(void *array, size_t *count, size_t size);

/* A text file without its last newline, to be freed; or NULL, with errno set. */
__printf(1, 2) char *read_file(const char *path_format, ...);

/* As aet_escape(), to be freed. */
char *text_escape(const char *raw);

__u64 clock_ns(clockid_t clock);
void sleep_ns(__u64 ns);

/*
 * getopt_long() that stops at the first operand, dies of a bad option, and answers
 * 'h' by printing @help and exiting. @letters has no leading '+' or ':'.
 */
int next_option(int argc, char **argv, const char *letters, const struct option *options,
		const char *help);
/* The value of @option as a number from @min to @max, or death. */
__u64 option_number(const char *option, const char *text, __u64 min, __u64 max);

static inline int snapshot_read_energy(const struct aet *aet, struct aet_snapshot **snapshot)
{
	return aet_snapshot_read_events(aet, (const char *[]){ AET_ENERGY_EVENT, NULL }, snapshot);
}

#endif
