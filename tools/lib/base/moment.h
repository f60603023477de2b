/* SPDX-License-Identifier: GPL-2.0-only */
/* Moments as people type them, in the forms of journalctl, and in local time. */
#ifndef AET_BASE_MOMENT_H
#define AET_BASE_MOMENT_H

#include "format.h"
#include "zone.h"

/* These return NULL, or what is wrong, as "is ...". */
const char *parse_moment(const char *text, __s64 now, __s64 *moment);
/* "2026-11", "this" or "last". */
const char *parse_month(const char *text, __s64 now, __s64 *since, __s64 *until);

/* As strftime(). */
struct phrase format_moment(__s64 moment, const char *format);
/* Such as "3 h 20 min". */
struct phrase format_duration(__s64 seconds);

#define MOMENT_FORMAT	"%F %T %z"

#endif
