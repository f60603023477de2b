/* SPDX-License-Identifier: MIT */
#ifndef LIBAET_ERROR_H
#define LIBAET_ERROR_H

#include "aet.h"
#include "common/util.h"

/* Keep a message for aet_error(), and return -@code. Names go into it raw. */
__printf(2, 3) int fail(int code, const char *format, ...);
int no_memory(void);

#endif
