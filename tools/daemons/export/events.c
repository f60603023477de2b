// SPDX-License-Identifier: GPL-2.0-only
/*
 * Followed workloads' events other than energy.
 *
 * They are known only while a workload has a group to itself, so each such turn is a series,
 * whose value is the group's count. That includes earlier turns, which rate() does not mind.
 */
#include "events.h"
#include "lib/history/series.h"
#include "lib/workload/accounts.h"
#include "metric.h"

struct turn {
	const struct aet_group *group;
	char *labels;
};

static size_t find_turns(const struct accounts *accounts, const struct aet_snapshot *snapshot,
			 const struct filter *filter, struct turn **turns)
{
	size_t count = 0;

	for (size_t i = 0; i < accounts->count; i++) {
		const struct account *account = &accounts->all[i];
		struct workload workload __free(workload) = {};
		char *labels __free(malloc) = NULL;
		struct turn *turn;

		if (!account->followed || !account->exists || !account->group)
			continue;
		workload = account_workload(accounts, account);
		if (!filter_has_workload(filter, &workload))
			continue;
		labels = series_labels(&workload);
		turn = append(turns, &count, sizeof(*turn));
		turn->group = aet_snapshot_find_id(snapshot, account->group->id);
		turn->labels = xasprintf("{%s,turn=\"%llu-%llu\"}", labels, account->group->id,
					 account->group_since);
	}
	return count;
}

static void write_turn(FILE *out, const struct aet_snapshot *snapshot, const struct metric *metric,
		       size_t event, const struct turn *turn)
{
	__u64 sum = 0;

	for (size_t i = 0; i < snapshot->nr_packages; i++) {
		struct aet_count count = aet_group_count(turn->group, snapshot->packages[i], event);

		if (!count.known)
			return;
		sum += count.value;
	}
	metric_write_count(out, metric, turn->labels, sum);
}

void events_write(FILE *out, const struct aet *aet, const struct aet_snapshot *snapshot,
		  const struct filter *filter)
{
	struct accounts accounts __free(accounts) = {};
	struct metric *metrics __free(malloc) = NULL;
	struct turn *turns __free(malloc) = NULL;
	size_t nr_turns;

	if (!filter->workload_events.count || accounts_read(aet, true, &accounts))
		return;
	metrics = metrics_of_events(snapshot, "aet_workload_");
	nr_turns = find_turns(&accounts, snapshot, filter, &turns);
	for (size_t event = 0; event < snapshot->nr_events; event++) {
		if (!words_have(&filter->workload_events, snapshot->events[event].name))
			continue;
		metric_declare(out, &metrics[event]);
		for (size_t i = 0; i < nr_turns; i++)
			write_turn(out, snapshot, &metrics[event], event, &turns[i]);
	}
	while (nr_turns)
		free(turns[--nr_turns].labels);
}
