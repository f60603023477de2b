// SPDX-License-Identifier: GPL-2.0-only
/* Whether aet follow runs, and how much of the energy it puts a name to. */
#include <string.h>

#include "following.h"
#include "lib/energy/step.h"
#include "lib/workload/locks.h"
#include "verdict.h"

#define CHECK		"following"
#define WATCH_NS	(200 * NSEC_PER_MSEC)

enum share { NAMED, SHARED, KERNEL, IDLE, OTHER, NR_SHARES };

static enum share share_of(const struct accounts *accounts, const struct account *account)
{
	struct workload workload __free(workload) = account_workload(accounts, account);

	if (workload.flags & AET_SHARED)
		return SHARED;
	if (account->id == AET_ROOT_ID)
		return IDLE;
	if (!workload_is(&workload, "system") || account->id == AET_REMOVED_ID)
		return NAMED;
	return *workload_get(&workload, ATTR_CGROUP) ? OTHER : KERNEL;
}

static void report_shares(const struct step *step)
{
	double counts[NR_SHARES] = {}, percent = 0;
	size_t nr_shared = 0;

	for (struct step_row *row = step->rows; row < step->rows + step->accounts->count; row++) {
		enum share share = share_of(step->accounts, row->account);

		nr_shared += row->account->exists && share == SHARED;
		counts[share] += row->energy.core;
		percent += row->energy.core / 100.0;
	}
	percent = percent ?: 1;
	verdict(GOOD, CHECK,
		"%.0f%% of the energy has a workload's name; %s %.0f%%, %s %.0f%%, %s %.0f%%",
		counts[NAMED] / percent, "the kernel has", counts[KERNEL] / percent, "idle cores",
		counts[IDLE] / percent, "the root cgroup", counts[OTHER] / percent);
	if (nr_shared)
		verdict(WARN, CHECK, "%zu workload(s), with %.0f%%, have counted others too; %s",
			nr_shared, counts[SHARED] / percent,
			"free RMIDs with 'aet remove --empty', or lower --reserve");
}

static void watch(const struct aet *aet)
{
	struct mark mark __free(mark) = {};

	for (int look = 0; look < 2; look++) {
		struct accounts accounts __free(accounts) = {};
		struct step step __free(step) = {};

		if (accounts_read(aet, true, &accounts)) {
			verdict_of_failure(FAIL, CHECK);
			return;
		}
		step = step_take(aet, &mark, &accounts, false);
		if (step.continues)
			report_shares(&step);
		else
			sleep_ns(WATCH_NS);
	}
}

void check_following(const struct aet *aet, const struct aet_snapshot *snapshot)
{
	const struct aet_group *group;

	if (follow_is_running()) {
		watch(aet);
		return;
	}
	for (size_t i = 0; (group = aet_snapshot_group(snapshot, i)); i++) {
		if (!group->exists || !aet_path_is_followed(group->path))
			continue;
		verdict(FAIL, CHECK, "a killed 'aet follow' has left groups, which %s",
			"new workloads inherit; start it again, or run 'aet follow --undo'");
		return;
	}
	verdict(GOOD, CHECK, "off; 'systemctl enable --now aet-follow' names every workload");
}
