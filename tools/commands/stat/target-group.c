// SPDX-License-Identifier: GPL-2.0-only
#include "cli/error.h"
#include "target-group.h"

static void open_groups(struct target *target)
{
	struct session *session = target->session;
	char path[AET_PATH_SIZE];

	for (size_t i = 0; i < session->options.nr_targets; i++) {
		must(aet_group_find(session->aet, session->options.targets[i], path));
		report_add_series(&session->report, xstrdup(path));
	}
}

static bool all_are_removed(const struct target *target)
{
	for (size_t i = 0; i < target->session->nr_subjects; i++) {
		if (!target->session->subjects[i].meter->lost_group)
			return false;
	}
	return true;
}

static void add_group(struct target *target, size_t series)
{
	struct session *session = target->session;

	must(aet_meter_add_group(session->subjects[series].meter,
				 session->report.series[series].name));
}

const struct target_kind group_target = {
	.period_ns = NSEC_PER_SEC, .open = open_groups, .add_groups = add_group,
	.has_ended = all_are_removed,
};

static void open_as_named(struct target *target)
{
	struct session *session = target->session;

	for (size_t i = 0; i < session->options.nr_targets; i++)
		report_add_series(&session->report, xstrdup(session->options.targets[i]));
}

static void add_machine(struct target *target, size_t series)
{
	must(aet_meter_add_group(target->session->subjects[series].meter, NULL));
}

const struct target_kind machine_target = {
	.period_ns = NSEC_PER_SEC, .open = open_as_named, .add_groups = add_machine,
};
