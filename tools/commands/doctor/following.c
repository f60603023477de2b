// SPDX-License-Identifier: GPL-2.0-only
/* Whether aet follow runs, and how much of the energy it puts a name to. */
#include <math.h>
#include <string.h>

#include "following.h"
#include "lib/energy/step.h"
#include "lib/workload/locks.h"
#include "verdict.h"

#define CHECK		"following"
#define WATCH_NS	(200 * NSEC_PER_MSEC)
#define LITTLE_PERCENT	90

enum share { NAMED, KERNEL, IDLE, OTHER, NR_SHARES };

static enum share share_of(const struct accounts *accounts, const struct account *account)
{
	struct workload workload __free(workload) = account_workload(accounts, account);

	if (account->id == AET_ROOT_ID)
		return IDLE;
	if (!workload_is(&workload, "system") || account->id == AET_REMOVED_ID)
		return NAMED;
	return *workload_get(&workload, ATTR_CGROUP) ? OTHER : KERNEL;
}

static void report_shares(const struct step *step)
{
	double counts[NR_SHARES] = {}, percent = 0;

	for (struct step_row *row = step->rows; row < step->rows + step->accounts->count; row++) {
		if (row->energy.core)
			counts[share_of(step->accounts, row->account)] += row->energy.core;
		percent += row->energy.core / 100.0;
	}
	percent = percent ?: 1;
	verdict(GOOD, CHECK,
		"%.0f%% of the energy has a workload's name; %s %.0f%%, %s %.0f%%, %s %.0f%%",
		counts[NAMED] / percent, "the kernel has", counts[KERNEL] / percent, "idle cores",
		counts[IDLE] / percent, "the root cgroup", counts[OTHER] / percent);
}

static void report_pools(const struct accounts *accounts)
{
	size_t nr_live = 0, nr_pooled = 0;
	double all = 0, estimated = 0, percent;

	for (const struct account *account = accounts->all;
	     account < accounts->all + accounts->count; account++) {
		for (size_t p = 0; p < accounts->snapshot->nr_packages; p++) {
			int package = accounts->snapshot->packages[p];

			if (account->entry)
				all += account_count(accounts, account, package).value;
			estimated += account_estimated(accounts, account, package);
		}
		if (account->entry && account->exists) {
			nr_live++;
			nr_pooled += !account->entry->is_apart;
		}
	}
	percent = all ? floor(1000 * (1 - estimated / all)) / 10 : 100;
	verdict(percent < LITTLE_PERCENT ? WARN : GOOD, CHECK,
		"%.1f%% of the workloads' energy so far was measured, and %zu of %zu are in pools%s",
		percent, nr_pooled, nr_live, percent < LITTLE_PERCENT ?
		"; free RMIDs with 'aet remove --empty', or lower --reserve" : "");
}

static void watch(const struct aet *aet)
{
	struct mark mark __free(mark) = {};

	for (int look = 0; look < 2; look++) {
		struct accounts accounts __free(accounts) = {};
		struct step step __free(step) = {};

		if (accounts_read(aet, true, &accounts)) {
			verdict(FAIL, CHECK, "%s", accounts_error());
			return;
		}
		if (!accounts.following) {
			verdict(FAIL, CHECK, "'aet follow' is placing no tasks; %s",
				"unless it has only just started, restart it");
			return;
		}
		step = step_take(aet, &mark, &accounts, false);
		if (!step.continues) {
			sleep_ns(WATCH_NS);
			continue;
		}
		report_shares(&step);
		report_pools(&accounts);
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
