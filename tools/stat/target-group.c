// SPDX-License-Identifier: GPL-2.0-only
/* --group and -a: what is only read. */
#include "target.h"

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
	for (size_t i = 0; i < target->session->nr_gauges; i++) {
		if (!target->session->gauges[i].meter->lost_group)
			return false;
	}
	return true;
}

const struct target_kind group_target = { NSEC_PER_SEC, open_groups, NULL, all_are_removed };

static void open_machine(struct target *target)
{
	report_add_series(&target->session->report, xstrdup(target->session->options.targets[0]));
}

const struct target_kind machine_target = { NSEC_PER_SEC, open_machine, NULL, NULL };
