/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every failure is one line: the cause, a semicolon, the cure. Messages are escaped
 * as they are printed, so names go into them raw.
 */
#ifndef AET_ERROR_H
#define AET_ERROR_H

#include "lib/base/base.h"

/* As timeout(1) has them. */
#define EXIT_AET_FAILED		125
#define EXIT_CANNOT_RUN		126
#define EXIT_NOT_FOUND		127

/* Print libaet's last failure. */
void print_failure(void);
/* Print it and exit if libaet's @result is negative; otherwise return @result. */
int must(int result);

/* Print "aet: MESSAGE" on standard error; die() then exits with EXIT_AET_FAILED. */
__printf(1, 2) void warning(const char *format, ...);
__printf(1, 2) __noreturn void die(const char *format, ...);
/* Returns @status, or dies if standard output could not be written. */
int if_written(int status);
/* The context for the mount that $AET_MOUNT names, or the best one; or death. */
struct aet *open_context(void);

#endif
