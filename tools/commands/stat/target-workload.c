// SPDX-License-Identifier: GPL-2.0-only
/*
 * aet follow hands its groups on, and keeps sleepers in pools. So we hold the workloads until we
 * exit: it then gives each a group of its own, which stays that workload's even if that ends.
 */
#include "cli/error.h"
#include "lib/workload/accounts.h"
#include "lib/workload/locks.h"
#include "target-workload.h"

#define WAIT_NS	(5 * NSEC_PER_SEC)
#define POLL_NS	(50 * NSEC_PER_MSEC)

static struct held {
	__u64 id;
	size_t series;
} *held;
static size_t nr_held;

static struct accounts read_accounts(const struct target *target)
{
	struct accounts accounts;

	if (accounts_read(target->session->aet, true, &accounts))
		die("%s", accounts_error());
	return accounts;
}

static void hold_matches(const struct accounts *accounts, int holds, size_t series,
			 const char *pattern)
{
	size_t before = nr_held;

	for (const struct account *account = accounts->all;
	     account < accounts->all + accounts->count; account++) {
		struct workload workload __free(workload) = {};

		if (!account->entry || !account->exists || account->id == UNFOLLOWED_ID)
			continue;
		workload = account_workload(accounts, account);
		if (!workload_matches(&workload, ATTR_NAME, pattern))
			continue;
		if (!hold_account(holds, account->id))
			die("cannot lock " HOLDS_LOCK_FILE ": %m; run 'aet doctor'");
		*(struct held *)append(&held, &nr_held, sizeof(*held)) =
			(struct held){ account->id, series };
	}
	if (nr_held == before)
		die("there is no workload '%s'; %s", pattern, follow_is_running() ?
		    "see 'aet list workloads'" : "run 'systemctl start aet-follow'");
}

static void open_workloads(struct target *target)
{
	struct accounts accounts __free(accounts) = read_accounts(target);
	struct session *session = target->session;
	int holds = holds_open();

	for (size_t i = 0; i < session->options.nr_targets; i++) {
		hold_matches(&accounts, holds, i, session->options.targets[i]);
		report_add_series(&session->report, xstrdup(session->options.targets[i]));
	}
}

static bool is_held(__u64 id, size_t series)
{
	for (size_t i = 0; i < nr_held; i++) {
		if (held[i].id == id && held[i].series == series)
			return true;
	}
	return false;
}

static bool all_are_apart(const struct accounts *accounts)
{
	for (size_t i = 0; i < nr_held; i++) {
		const struct account *account = accounts_find(accounts, held[i].id);

		if (account && account->exists && !account->entry->is_apart)
			return false;
	}
	return true;
}

/* A workload has a group in each of its control groups. */
static void add_groups(struct target *target, size_t series)
{
	struct accounts accounts __free(accounts) = read_accounts(target);
	struct aet_meter *meter = target->session->subjects[series].meter;
	const char *pattern = target->session->options.targets[series];

	for (__u64 waited = 0; !all_are_apart(&accounts); waited += POLL_NS) {
		if (waited >= WAIT_NS)
			die("not every workload could be given an RMID of its own; %s",
			    "measure fewer, or see 'aet list workloads' for their energy");
		sleep_ns(POLL_NS);
		free_accounts(&accounts);
		accounts = read_accounts(target);
	}
	for (size_t i = 0; i < accounts.tally.nr_groups; i++) {
		const struct tally_group *entry = accounts.tally.groups[i];
		const struct aet_group *group =
			aet_snapshot_find_id(accounts.snapshot, entry->entry.id);

		if (group && group->exists && is_held(entry->holder, series))
			must(aet_meter_add_group(meter, group->path));
	}
	if (!meter->since)
		die("'%s' has no tasks just now; see 'aet list workloads'", pattern);
}

static bool all_have_ended(const struct target *target)
{
	struct accounts accounts __free(accounts) = read_accounts(target);

	for (size_t i = 0; i < nr_held; i++) {
		const struct account *account = accounts_find(&accounts, held[i].id);

		if (account && account->exists)
			return false;
	}
	return true;
}

const struct target_kind workload_target = {
	.period_ns = NSEC_PER_SEC, .open = open_workloads, .add_groups = add_groups,
	.has_ended = all_have_ended,
};
