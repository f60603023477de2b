/* SPDX-License-Identifier: MIT */
/* The small helpers of libaet and of the programs alike: memory, files, numbers and time. */
#ifndef AET_COMMON_UTIL_H
#define AET_COMMON_UTIL_H

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <linux/types.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define BIT(n)			(1U << (n))
#define NSEC_PER_MSEC		1000000ULL
#define NSEC_PER_SEC		1000000000ULL
#define RESCTRL_DIR		"/sys/fs/resctrl"
#define SYSFS_DIR		"/sys/kernel/intel_aet"

#define __noreturn		__attribute__((__noreturn__))
#define __printf(string, first)	__attribute__((__format__(printf, string, first)))
/* "char *text __free(malloc) = ..." is freed when it goes out of scope. */
#define __free(kind)		__attribute__((__cleanup__(free_##kind)))

/* For qsort(): -1, 0 or 1. */
#define COMPARE(a, b) ({				\
	__auto_type left_ = (a);			\
	__auto_type right_ = (b);			\
							\
	(left_ > right_) - (left_ < right_);		\
})

#define container_of(pointer, type, member) \
	((type *)((char *)(pointer) - offsetof(type, member)))

static inline void free_malloc(void *pointer)
{
	free(*(void **)pointer);
}

/* It keeps errno, which may be about to be returned. */
static inline void free_fd(int *fd)
{
	int error = errno;

	if (*fd >= 0)
		close(*fd);
	errno = error;
}

static inline void free_dir(DIR **dir)
{
	if (*dir)
		closedir(*dir);
}

static inline bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

/*
 * Lengthen an array that began as NULL by one zeroed element, and return that element
 * or NULL: try_append(&rows, &nr_rows, sizeof(*rows)). Earlier elements may move.
 */
void *try_append(void *array, size_t *count, size_t size);

/* A whole file without its last newline, to be freed; or NULL, with errno set. */
__printf(1, 2) char *read_file(const char *path_format, ...);
/* All of @fd and a NUL, in a buffer that starts with @room bytes. NULL and errno on failure. */
char *read_and_close(int fd, size_t room, size_t *size);
/* Decimal digits and nothing else. */
bool parse_u64(const char *text, __u64 *value);

__u64 clock_ns(clockid_t clock);
/* On CLOCK_MONOTONIC. */
void sleep_until(__u64 ns);
void sleep_ns(__u64 ns);

#endif
