/* SPDX-License-Identifier: MIT */
/* The paths of groups, as text. */
#ifndef LIBAET_PATH_H
#define LIBAET_PATH_H

#include "context.h"

#define MON_GROUPS "/mon_groups/"

/* Fail unless a group could have this path. */
int path_check(const char *path);
/* Put in @file, which has room for PATH_MAX, where @name of the group is. Returns @file. */
char *group_file(const struct aet *aet, const char *path, const char *name, char *file);

#endif
