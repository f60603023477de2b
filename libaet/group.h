/* SPDX-License-Identifier: MIT */
/* Listing, finding, making and removing groups. */
#ifndef LIBAET_GROUP_H
#define LIBAET_GROUP_H

#include "context.h"

/* As aet_group_list(), but only the monitor groups of one control group. */
int group_list_monitors(const struct aet *aet, const char *control, char ***paths);

static inline void free_paths(char ***paths)
{
	aet_group_list_free(*paths);
}

#endif
