// SPDX-License-Identifier: GPL-2.0-only
#include <search.h>

#include "lib/workload/accounts.h"
#include "roster.h"

/* An ended workload is listed this long, and then until the recorder has stored it, */
#define KEEP_NS		(5 * 60 * NSEC_PER_SEC)
/* within these limits. */
#define LONGEST_KEEP_NS	(24 * 3600 * NSEC_PER_SEC)
#define MAX_ENDED	16384

static int compare_keys(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

struct followed *roster_find(const struct follower *follower, const char *key)
{
	struct followed **found = tfind(&key, &follower->workloads_by_key, compare_keys);

	return found ? *found : NULL;
}

static struct followed *new_workload(struct identity *identity)
{
	struct followed *workload = xcalloc(1, sizeof(*workload));

	workload->identity = *identity;
	*identity = (struct identity){};
	TAILQ_INIT(&workload->cgroups);
	TAILQ_INIT(&workload->seats);
	return workload;
}

static void delete_workload(struct followed *workload)
{
	if (workload->look_ups)
		TAILQ_REMOVE(workload->look_ups, workload, in_look_ups);
	roster_stage(workload, NULL);
	free_identity(&workload->identity);
	free_workload(&workload->renamed);
	free(workload);
}

void roster_touch(struct follower *follower, struct followed *workload)
{
	if (!workload->is_changed)
		TAILQ_INSERT_TAIL(&follower->changed_workloads, workload, in_changed);
	workload->is_changed = true;
}

/* What was found out about it stays. */
static void improve(struct followed *workload, struct identity *better)
{
	char *cgroup __free(malloc) = xstrdup(workload_get(&better->workload, ATTR_CGROUP));
	struct identity old = workload->identity;

	if (workload->is_inherited || workload->account.is_named)
		identity_adopt(better, &old.workload);
	if (!better->is_helper)
		identity_learn(better, ATTR_CGROUP, cgroup);
	if (*old.tenant)
		identity_set(&better->tenant, "%s", old.tenant);
	workload->identity = *better;
	*better = old;
	workload->is_inherited = false;
	workload->look_up_due = 0;
}

struct followed *roster_get(struct follower *follower, struct identity *identity)
{
	struct followed *workload = roster_find(follower, identity->key);

	if (!workload) {
		workload = new_workload(identity);
		allocated(tsearch(workload, &follower->workloads_by_key, compare_keys));
	} else if (workload->is_inherited ||
		   (workload->identity.is_helper && !identity->is_helper)) {
		improve(workload, identity);
		if (workload->account.entry.id)
			roster_touch(follower, workload);
	}
	return workload;
}

/* The clock makes an id differ from those of workloads that an earlier daemon has forgotten. */
struct tally_account roster_new_account(struct follower *follower)
{
	follower->last_id = MAX(follower->last_id + 1, UNFOLLOWED_ID + clock_ns(CLOCK_BOOTTIME));
	return (struct tally_account){
		.entry.id = follower->last_id, .created = clock_ns(CLOCK_REALTIME)
	};
}

static void list(struct follower *follower, struct followed *workload)
{
	TAILQ_INSERT_TAIL(&follower->workloads, workload, in_all);
	roster_touch(follower, workload);
}

void roster_open(struct follower *follower, struct followed *workload)
{
	if (workload->account.entry.id)
		return;
	workload->account = roster_new_account(follower);
	list(follower, workload);
}

void roster_stage(struct followed *workload, struct workloads *stage)
{
	if (workload->stage)
		TAILQ_REMOVE(workload->stage, workload, in_stage);
	workload->stage = stage;
	workload->stage_since = now();
	if (stage)
		TAILQ_INSERT_TAIL(stage, workload, in_stage);
}

static void close_account(struct follower *follower, struct followed *workload)
{
	workload->account.removed = workload->account.removed ?: clock_ns(CLOCK_REALTIME);
	roster_stage(workload, &follower->ended);
	follower->nr_ended++;
	roster_touch(follower, workload);
}

struct followed *roster_inherit(struct follower *follower, const struct tally_account *account,
				const char *key, const char *tenant, struct workload workload)
{
	struct identity identity = {
		.key = xstrdup(key), .tenant = xstrdup(tenant), .workload = workload
	};
	struct followed *heir = new_workload(&identity);

	heir->account = *account;
	heir->is_inherited = true;
	list(follower, heir);
	if (account->entry.id == AET_REMOVED_ID)
		follower->removed = heir;
	else if (account->entry.id == UNFOLLOWED_ID)
		follower->unfollowed = heir;
	else if (account->removed || !*key || roster_find(follower, key))
		close_account(follower, heir);
	else
		allocated(tsearch(heir, &follower->workloads_by_key, compare_keys));
	return heir;
}

void roster_credit(struct follower *follower, struct followed *workload, size_t package,
		   struct aet_count count, bool is_estimated)
{
	/* The others describe the moment. */
	count.flags &= AET_RESTARTED | AET_DATA_LOSS | AET_UNMEASURED;
	if (!count.value && !(count.flags & ~workload->account.flags))
		return;
	workload->account.counts[package] += count.value;
	workload->account.estimated[package] += is_estimated ? count.value : 0;
	workload->account.flags |= count.flags;
	roster_touch(follower, workload);
}

void roster_end(struct follower *follower, struct followed *workload)
{
	tdelete(workload, &follower->workloads_by_key, compare_keys);
	if (workload->account.entry.id)
		close_account(follower, workload);
	else
		delete_workload(workload);
}

void roster_rename(struct follower *follower, struct followed *workload)
{
	roster_inherit(follower, &workload->account, "", "", workload->identity.workload);
	workload->identity.workload = workload->renamed;
	workload->renamed = (struct workload){};
	workload->account = roster_new_account(follower);
	workload->account.is_named = true;
	roster_touch(follower, workload);
}

static void forget(struct follower *follower, struct followed *workload)
{
	struct tally_account *removed = &follower->removed->account;

	for (size_t p = 0; p < TALLY_PACKAGES; p++) {
		removed->counts[p] += workload->account.counts[p];
		removed->estimated[p] += workload->account.estimated[p];
	}
	roster_touch(follower, follower->removed);
	tally_put_dropped(&follower->tally, workload->account.entry);
	TAILQ_REMOVE(&follower->workloads, workload, in_all);
	follower->nr_ended--;
	delete_workload(workload);
}

static __u64 stored_until(void)
{
	struct stat status;

	return stat(STORED_FILE, &status) ? NEVER : status.st_mtime * NSEC_PER_SEC;
}

void roster_forget(struct follower *follower)
{
	__u64 time = now(), stored = 0;

	for (struct followed *workload = TAILQ_FIRST(&follower->ended), *next; workload;
	     workload = next) {
		__u64 age = time - workload->stage_since;

		next = TAILQ_NEXT(workload, in_stage);
		if (follower->nr_ended <= MAX_ENDED && age < KEEP_NS)
			return;
		if (!stored)
			stored = stored_until();
		if (workload->users || workload->is_changed)
			continue;
		if (follower->nr_ended > MAX_ENDED || age > LONGEST_KEEP_NS ||
		    workload->changed < stored)
			forget(follower, workload);
		else if (workload->stage_since > stored)
			return;
	}
}
