// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sys/stat.h>

#include "accounts.h"
#include "locks.h"

struct accounts accounts_of(struct aet_snapshot *snapshot)
{
	struct accounts accounts = {
		.snapshot = snapshot, .event = aet_snapshot_find_event(snapshot, AET_ENERGY_EVENT),
		.all = xcalloc(snapshot->nr_groups, sizeof(struct account)),
	};
	const struct aet_group *group;

	while ((group = aet_snapshot_group(snapshot, accounts.count)))
		accounts.all[accounts.count++] = (struct account){
			.id = group->id, .followed = aet_path_is_followed(group->path),
			.exists = group->exists, .created = group->created,
			.removed = group->removed, .group = group,
		};
	return accounts;
}

int accounts_read(const struct aet *aet, bool bill_lenders, struct accounts *accounts)
{
	__u64 *lenders __free(malloc) = NULL;
	const struct aet_group *group;
	struct aet_snapshot *snapshot;
	size_t nr_lenders = 0;
	int err = snapshot_read_energy(aet, &snapshot);

	if (err)
		return err;
	for (size_t i = 0; bill_lenders && (group = aet_snapshot_group(snapshot, i)); i++) {
		if (group->lender)
			*(__u64 *)append(&lenders, &nr_lenders, sizeof(*lenders)) = group->lender;
	}
	if (bill_lenders)
		aet_snapshot_bill_lenders(snapshot);
	*accounts = accounts_of(snapshot);
	accounts->following = follow_is_running();
	while (nr_lenders) {
		struct account *lender = accounts_find(accounts, lenders[--nr_lenders]);

		if (lender)
			lender->lends = true;
	}
	return 0;
}

void free_accounts(struct accounts *accounts)
{
	aet_snapshot_free(accounts->snapshot);
	free(accounts->all);
	*accounts = (struct accounts){};
}

static int compare_ids(const void *left, const void *right)
{
	const struct account *a = left, *b = right;

	return COMPARE(a->id, b->id);
}

struct account *accounts_find(const struct accounts *accounts, __u64 id)
{
	const struct account key = { .id = id };

	return bsearch(&key, accounts->all, accounts->count, sizeof(key), compare_ids);
}

bool accounts_say_stored(const struct accounts *accounts)
{
	const struct timespec times[2] = {
		{ .tv_nsec = UTIME_OMIT }, { .tv_sec = accounts->snapshot->time / NSEC_PER_SEC }
	};

	/* The file's time is that of the snapshot, since no reader can see half of a time. */
	return (!mknod(STORED_FILE, S_IFREG | 0644, 0) || errno == EEXIST) &&
	       !utimensat(AT_FDCWD, STORED_FILE, times, 0);
}

__u64 accounts_waiting(const struct accounts *accounts, int package)
{
	(void)accounts;
	(void)package;
	return 0;
}

__u64 account_estimated(const struct accounts *accounts, const struct account *account,
			int package)
{
	(void)accounts;
	(void)account;
	(void)package;
	return 0;
}

struct aet_count account_count(const struct accounts *accounts, const struct account *account,
			       int package)
{
	return aet_group_count(account->group, package, accounts->event);
}

struct workload account_workload(const struct accounts *accounts, const struct account *account)
{
	struct workload workload;

	if (!workload_read(account->group->path, &workload))
		return workload;
	/* The idle task is the only one that cannot be moved. */
	if (account->id == AET_ROOT_ID)
		return workload_named("system", accounts->following ? IDLE_NAME : "(ungrouped)");
	if (account->id == AET_REMOVED_ID)
		return workload_named("system", "(removed)");
	return workload_named("group", account->group->path);
}
