/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_EXPORT_FILTER_H
#define AET_EXPORT_FILTER_H

#include "lib/workload/workload.h"

/* Which series are wanted. An empty list allows all. */
struct filter {
	const char **events;
	size_t nr_events;
	const char **groups;	/* shell patterns for a group's path or last name, or a workload */
	size_t nr_groups;
};

/* Die if it names an event that no layout has. */
void filter_check(const struct filter *filter);
bool filter_has_event(const struct filter *filter, const char *name);
bool filter_has_group(const struct filter *filter, const char *path);
bool filter_has_workload(const struct filter *filter, const struct workload *workload);

#endif
