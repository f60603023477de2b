// SPDX-License-Identifier: GPL-2.0-only
#include "cgroups.h"
#include "groups.h"
#include "inherit.h"
#include "review.h"
#include "roster.h"

static void inherit_accounts(struct follower *follower, const struct tally *tally)
{
	for (size_t i = 0; i < tally->nr_accounts; i++) {
		const struct tally_account *account = tally->accounts[i];

		roster_inherit(follower, account, tally_key(account), tally_tenant(account),
			       tally_workload(account));
	}
	if (!follower->removed)
		roster_inherit(follower, &(struct tally_account){ .entry.id = AET_REMOVED_ID }, "",
			       "", (struct workload){});
	if (!follower->unfollowed)
		roster_inherit(follower, &(struct tally_account){ .entry.id = UNFOLLOWED_ID }, "",
			       "", workload_named("system", UNFOLLOWED_NAME));
}

static struct followed *workload_with_id(const struct follower *follower, __u64 id)
{
	struct followed *workload;

	TAILQ_FOREACH(workload, &follower->workloads, in_all) {
		if (workload->account.entry.id == id)
			return workload;
	}
	return NULL;
}

/*
 * Its holder gets it back if it still has tasks. A pool drains, as the first sweep moves its
 * tasks elsewhere, and what it has counted is nobody's: readers have shown it so already.
 */
static void inherit_group(struct follower *follower, const struct tally_group *entry,
			  const struct aet_snapshot *snapshot, struct followed *holder)
{
	const struct aet_group *listed = aet_snapshot_find_id(snapshot, entry->entry.id);
	struct workload record __free(workload) = {};
	struct group *group = group_add(follower, entry);

	if (listed && !aet_path_is_followed(listed->path))
		listed = NULL;
	if (listed && !entry->is_closed) {
		group_observe(follower, group, snapshot, listed);
		group_credit(follower, group, holder ?: follower->unfollowed);
	}
	if (!listed || !listed->exists || entry->is_closed) {
		group->entry.is_closed = true;
		return;
	}
	group_set_holder(follower, group, holder);
	group_give(follower, group, listed,
		   holder || !workload_read(listed->path, &record) ? PLACE_DRAINING : PLACE_FREE);
}

/*
 * One that no tally has is from before the mount, or from a daemon that kept none. Readers have
 * taken it for an account, so with totals it goes on as that account.
 */
static void adopt_group(struct follower *follower, const struct aet_snapshot *snapshot,
			const struct aet_group *listed)
{
	struct tally_account account = { .entry.id = listed->id, .created = listed->created };
	int event = aet_snapshot_find_event(snapshot, AET_ENERGY_EVENT);
	const struct tally_head *head = &follower->tally.head;
	struct tally_group entry = { .entry.id = listed->id };
	struct identity identity __free(identity) = {};
	struct workload record;
	bool has_counted = false;

	for (size_t p = 0; p < head->nr_packages; p++) {
		__u64 count = aet_group_count(listed, head->packages[p], event).value;

		entry.credited[p].value = snapshot->totals ? 0 : count;
		has_counted |= snapshot->totals && count;
	}
	if (workload_read(listed->path, &record)) {
		if (!has_counted) {
			inherit_group(follower, &entry, snapshot, NULL);
			return;
		}
		record = workload_named("group", listed->path);
	} else if (workload_is(&record, POOL_KIND)) {
		free_workload(&record);
		record = workload_named("system", UNFOLLOWED_NAME);
	} else {
		identity = runtime_recognise(&follower->host,
					     record.values[ATTR_CGROUP] &&
					     *record.values[ATTR_CGROUP] == '/' ?
					     record.values[ATTR_CGROUP] : KERNEL_CGROUP);
	}
	if (!snapshot->totals)
		account = roster_new_account(follower);
	inherit_group(follower, &entry, snapshot,
		      roster_inherit(follower, &account, identity.key ?: "", "", record));
}

bool inherit(struct follower *follower)
{
	struct aet_snapshot *snapshot __free(snapshot) = NULL;
	struct tally_head *head = &follower->tally.head;
	struct tally tally __free(tally) = {};
	const struct aet_group *listed;
	int error;

	tally_set_busy(&follower->tally);
	if (groups_read(follower, &snapshot))
		return false;
	error = tally_read(&tally, snapshot->epoch, false);
	if (error && error != -ENOENT)
		warning("cannot read " TALLY_FILE ": %s; its workloads start anew",
			strerror(-error));
	if (!error) {
		head->nr_packages = tally.head.nr_packages;
		memcpy(head->packages, tally.head.packages, sizeof(head->packages));
	}
	snprintf(head->epoch, sizeof(head->epoch), "%s", snapshot->epoch);
	follower->has_totals = snapshot->totals;
	follower->is_mounted = true;
	cgroup_cpu_time(follower, "/", &follower->first_cpu_ns);
	review_mount(follower);
	inherit_accounts(follower, &tally);
	for (size_t i = 0; i < tally.nr_groups; i++) {
		__u64 holder = tally.groups[i]->holder;

		inherit_group(follower, tally.groups[i], snapshot,
			      holder ? workload_with_id(follower, holder) : NULL);
	}
	for (size_t i = 0; (listed = aet_snapshot_group(snapshot, i)); i++) {
		if (listed->exists && aet_path_is_followed(listed->path) &&
		    !tally_group(&tally, listed->id))
			adopt_group(follower, snapshot, listed);
	}
	return true;
}
