// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>

#include "cli/error.h"
#include "filter.h"

void words_add(struct words *words, const char *word)
{
	*(const char **)append(&words->all, &words->count, sizeof(word)) = word;
}

bool words_have(const struct words *words, const char *word)
{
	for (size_t i = 0; i < words->count; i++) {
		if (!strcasecmp(words->all[i], word))
			return true;
	}
	return false;
}

/* The machine may not be up yet, so any event that it could have will do. */
static bool may_be_event(const char *name)
{
	struct aet_snapshot *snapshot __free(snapshot) = NULL;
	struct aet *aet __free(context) = NULL;
	const struct aet_event *known;

	for (size_t i = 0; (known = aet_event_known(i, NULL)); i++) {
		if (!strcasecmp(known->name, name))
			return true;
	}
	if (aet_open(NULL, &aet) || aet_snapshot_read(aet, &snapshot))
		return true;
	for (size_t i = 0; i < snapshot->nr_events; i++) {
		if (!strcasecmp(snapshot->events[i].name, name))
			return true;
	}
	return false;
}

void filter_add_events(struct words *events, const char *option, char *list)
{
	size_t before = events->count;
	char *rest;

	for (char *name = strtok_r(list, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
		if (!may_be_event(name))
			die("there is no event '%s' here; see 'aet list events'", name);
		words_add(events, name);
	}
	if (events->count == before)
		die("%s names no event; see 'aet list events'", option);
}

void free_filter(struct filter *filter)
{
	free(filter->events.all);
	free(filter->patterns.all);
	free(filter->workload_events.all);
}

bool filter_has_event(const struct filter *filter, const char *name)
{
	return !filter->events.count || words_have(&filter->events, name);
}

bool filter_has_group(const struct filter *filter, const char *path)
{
	for (size_t i = 0; i < filter->patterns.count; i++) {
		const char *pattern = filter->patterns.all[i];

		if (!fnmatch(pattern, strchr(pattern, '/') ? path : basename(path), 0))
			return true;
	}
	return !filter->patterns.count;
}

bool filter_has_workload(const struct filter *filter, const struct workload *workload)
{
	for (size_t i = 0; i < filter->patterns.count; i++) {
		if (workload_matches(workload, ATTR_NAME, filter->patterns.all[i]))
			return true;
	}
	return !filter->patterns.count ||
	       (workload_is(workload, "group") &&
		filter_has_group(filter, workload_get(workload, ATTR_NAME)));
}
