// SPDX-License-Identifier: GPL-2.0-only
#include "measure.h"
#include "signals.h"
#include "target-cgroup.h"
#include "target-group.h"
#include "target-pid.h"
#include "target-workload.h"
#include "watch.h"

int watch_target(struct session *session)
{
	static const struct target_kind *const kinds[NR_MODES] = {
		[MODE_PID] = &pid_target, [MODE_CGROUP] = &cgroup_target,
		[MODE_GROUP] = &group_target, [MODE_ALL] = &machine_target,
		[MODE_WORKLOAD] = &workload_target,
	};
	struct report *report = &session->report;
	int status;

	struct target target __free(target) = {
		.session = session, .kind = kinds[session->options.mode], .wake_fd = -1,
	};

	target.kind->open(&target);
	status = measure_target(session, &target);
	if (target.first_miss)
		report_note(report, "Not every task was followed: %s.", target.first_miss);
	for (size_t i = 0; i < session->nr_subjects; i++) {
		if (session->subjects[i].meter->lost_group)
			report_note(report, "The group %s%swas removed meanwhile.",
				    session->nr_subjects > 1 ? report->series[i].name : "",
				    session->nr_subjects > 1 ? " " : "");
	}
	if (session->options.command || !signals_received())
		return status;
	return 128 + signals_received();
}
