/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_EXPORT_FILTER_H
#define AET_EXPORT_FILTER_H

#include "lib/workload/workload.h"

struct words {
	const char **all;
	size_t count;
};

/* Which series are wanted, and from where. */
struct filter {
	struct words events;		/* all, if it is empty */
	struct words patterns;		/* for groups and workloads; all, if it is empty */
	struct words workload_events;
	const char *history;		/* or NULL for the recorder's */
};

void words_add(struct words *words, const char *word);
/* In any letter case. */
bool words_have(const struct words *words, const char *word);

/* Cut up the @list that was given to @option. Die if it names an event that no layout has. */
void filter_add_events(struct words *events, const char *option, char *list);
void free_filter(struct filter *filter);

bool filter_has_event(const struct filter *filter, const char *name);
bool filter_has_group(const struct filter *filter, const char *path);
bool filter_has_workload(const struct filter *filter, const struct workload *workload);

#endif
