/* SPDX-License-Identifier: MIT */
/* The counter files under a group's mon_data. */
#ifndef LIBAET_COUNTER_H
#define LIBAET_COUNTER_H

#include "context.h"

/* The packages that have counter files; returns how many. */
size_t counter_packages(const struct aet *aet, int *packages, size_t room);
/* The text of one, to be freed; or NULL, with errno set. */
char *counter_read(const struct aet *aet, const char *path, int package, const char *event);
/* False for "Unavailable". @text is overwritten. */
bool counter_parse(char *text, __u64 *whole, double *fraction);
/* Whether the group's RMID is past the rows of any event, or with @all, of every event. */
bool counters_are_lacking(const struct aet *aet, const char *path, bool all);

#endif
