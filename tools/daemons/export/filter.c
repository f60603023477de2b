// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "cli/error.h"
#include "filter.h"

/* The machine may not be up yet, so any event that it could have will do. */
static bool is_event(const struct aet_snapshot *snapshot, const char *name)
{
	const struct aet_event *known;

	for (size_t i = 0; (known = aet_event_known(i, NULL)); i++) {
		if (!strcasecmp(known->name, name))
			return true;
	}
	for (size_t i = 0; snapshot && i < snapshot->nr_events; i++) {
		if (!strcasecmp(snapshot->events[i].name, name))
			return true;
	}
	return false;
}

void filter_check(const struct filter *filter)
{
	for (size_t i = 0; i < filter->nr_events; i++) {
		struct aet_snapshot *snapshot __free(snapshot) = NULL;
		struct aet *aet __free(context) = NULL;

		if (is_event(NULL, filter->events[i]) || aet_open(NULL, &aet) ||
		    aet_snapshot_read(aet, &snapshot) || is_event(snapshot, filter->events[i]))
			continue;
		die("there is no event '%s' here; see 'aet list events'", filter->events[i]);
	}
}

bool filter_has_event(const struct filter *filter, const char *name)
{
	for (size_t i = 0; i < filter->nr_events; i++) {
		if (!strcasecmp(filter->events[i], name))
			return true;
	}
	return !filter->nr_events;
}

bool filter_has_group(const struct filter *filter, const char *path)
{
	for (size_t i = 0; i < filter->nr_groups; i++) {
		const char *pattern = filter->groups[i];

		if (!fnmatch(pattern, strchr(pattern, '/') ? path : basename(path), 0))
			return true;
	}
	return !filter->nr_groups;
}

bool filter_has_workload(const struct filter *filter, const struct workload *workload)
{
	for (size_t i = 0; i < filter->nr_groups; i++) {
		if (workload_matches(workload, ATTR_NAME, filter->groups[i]))
			return true;
	}
	return !filter->nr_groups ||
	       (workload_is(workload, "group") &&
		filter_has_group(filter, workload_get(workload, ATTR_NAME)));
}
