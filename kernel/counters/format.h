/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_FORMAT_H
#define _AET_FORMAT_H

#include <linux/types.h>

#define AET_UNAVAILABLE		"Unavailable\n"
#define AET_INTEGER_SIZE	20
#define AET_COUNT_SIZE		32

char *aet_format_integer(char *to, u64 value);
size_t aet_format_count(char *to, u64 count, unsigned int fraction_bits);

#endif
