// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sys/stat.h>

#include "accounts.h"
#include "locks.h"
#include "pods.h"

static __thread char own_error[DESCRIPTION_SIZE];

struct accounts accounts_of(struct aet_snapshot *snapshot)
{
	struct accounts accounts = {
		.snapshot = snapshot, .event = aet_snapshot_find_event(snapshot, AET_ENERGY_EVENT),
		.all = xcalloc(snapshot->nr_groups, sizeof(struct account)),
	};
	const struct aet_group *group;

	while ((group = aet_snapshot_group(snapshot, accounts.count)))
		accounts.all[accounts.count++] = (struct account){
			.id = group->id, .exists = group->exists, .created = group->created,
			.removed = group->removed, .group = group,
			.followed = snapshot->totals && aet_path_is_followed(group->path),
		};
	return accounts;
}

/* Whose the count is that a group has not yet been credited with. NULL if that has to wait. */
static struct tally_account *payer_of(const struct tally *tally, const struct tally_group *group)
{
	if (group->is_closed)
		return tally_account(tally, AET_REMOVED_ID);
	if (group->holder)
		return tally_account(tally, group->holder);
	return tally->has_writer ? NULL : tally_account(tally, UNFOLLOWED_ID);
}

static void add_group(struct accounts *accounts, struct tally_group *entry)
{
	const struct aet_group *group = aet_snapshot_find_id(accounts->snapshot, entry->entry.id);
	struct tally_account *removed = tally_account(&accounts->tally, AET_REMOVED_ID);
	struct tally_account *payer = payer_of(&accounts->tally, entry);
	const struct tally_head *head = &accounts->tally.head;

	/* The tally is the newer of the two. */
	if (!group && entry->read > accounts->snapshot->time)
		return;
	for (size_t p = 0; p < head->nr_packages; p++) {
		struct aet_count step;

		if (!group) {
			if (removed)
				removed->counts[p] -= entry->credited[p].value;
			continue;
		}
		step = tally_step(entry, p,
				  aet_group_count(group, head->packages[p], accounts->event));
		/* What has been credited from a later snapshot is no fall. */
		if (entry->read > accounts->snapshot->time)
			step = (struct aet_count){ .known = true };
		if (!payer) {
			accounts->waiting[p] += step.value;
			continue;
		}
		payer->counts[p] += step.value;
		if (!entry->holder)
			continue;
		payer->flags |= step.flags & ~AET_UNAVAILABLE;
		payer->unknown |= step.known ? 0 : BIT(p);
	}
}

static bool has_counted(const struct tally_account *entry)
{
	static const __u64 none[TALLY_PACKAGES];

	return memcmp(entry->counts, none, sizeof(none));
}

static struct account account_for(const struct accounts *accounts,
				  const struct tally_account *entry)
{
	const struct account *group = entry->group ? accounts_find(accounts, entry->group) : NULL;
	struct account account = {
		.id = entry->entry.id, .followed = true, .entry = entry, .created = entry->created,
		.removed = entry->removed ?: accounts->tally.head.stopped,
	};

	account.exists = !account.removed;
	if (account.exists && group && group->exists) {
		account.group = group->group;
		account.group_since = entry->group_since;
		account.lends = group->lends;
	}
	return account;
}

static int compare_ids(const void *left, const void *right)
{
	const struct account *a = left, *b = right;

	return COMPARE(a->id, b->id);
}

void accounts_apply(struct accounts *accounts, struct tally tally)
{
	struct account *all = xcalloc(accounts->count + tally.nr_accounts, sizeof(*all));
	size_t count = 0;

	accounts->tally = tally;
	for (size_t i = 0; i < tally.nr_groups; i++)
		add_group(accounts, tally.groups[i]);
	for (size_t i = 0; i < accounts->count; i++) {
		if (!tally_group(&tally, accounts->all[i].id))
			all[count++] = accounts->all[i];
		if (accounts->all[i].id == AET_REMOVED_ID)
			all[count - 1].entry = tally_account(&tally, AET_REMOVED_ID);
	}
	for (size_t i = 0; i < tally.nr_accounts; i++) {
		const struct tally_account *entry = tally.accounts[i];

		if (entry->entry.id != AET_REMOVED_ID &&
		    (entry->entry.id != UNFOLLOWED_ID || has_counted(entry)))
			all[count++] = account_for(accounts, entry);
	}
	/* Only an account that was once a group of its own is out of order. */
	for (size_t i = 1; i < count; i++) {
		if (all[i - 1].id > all[i].id)
			qsort(all, count, sizeof(*all), compare_ids);
	}
	free(accounts->all);
	accounts->all = all;
	accounts->count = count;
	accounts->following = tally.has_writer && tally.head.following_since &&
			      !tally.head.stopped && clock_ns(CLOCK_BOOTTIME) <= tally.head.due;
	accounts->following_since = accounts->following ? tally.head.following_since : 0;
}

static int read_tally(struct accounts *accounts)
{
	struct tally tally;
	int error = tally_read(&tally, accounts->snapshot->epoch, true);

	if (!error)
		accounts_apply(accounts, tally);
	if (!error || error == -ENOENT)
		return 0;
	snprintf(own_error, sizeof(own_error), "cannot read " TALLY_FILE ": %s; %s",
		 strerror(-error), error == -EACCES ? "use sudo" : "restart aet-follow");
	free_accounts(accounts);
	return error;
}

const char *accounts_error(void)
{
	return *own_error ? own_error : aet_error();
}

int accounts_read(const struct aet *aet, bool bill_lenders, struct accounts *accounts)
{
	__u64 *lenders __free(malloc) = NULL;
	const struct aet_group *group;
	struct aet_snapshot *snapshot;
	size_t nr_lenders = 0;
	int err = snapshot_read_energy(aet, &snapshot);

	*own_error = '\0';
	if (err)
		return err;
	for (size_t i = 0; bill_lenders && (group = aet_snapshot_group(snapshot, i)); i++) {
		if (group->lender)
			*(__u64 *)append(&lenders, &nr_lenders, sizeof(*lenders)) = group->lender;
	}
	if (bill_lenders)
		aet_snapshot_bill_lenders(snapshot);
	*accounts = accounts_of(snapshot);
	/* Otherwise the tally says so. */
	accounts->following = !bill_lenders && follow_is_running();
	while (nr_lenders) {
		struct account *lender = accounts_find(accounts, lenders[--nr_lenders]);

		if (lender)
			lender->lends = true;
	}
	return bill_lenders ? read_tally(accounts) : 0;
}

void free_accounts(struct accounts *accounts)
{
	aet_snapshot_free(accounts->snapshot);
	free(accounts->all);
	free_tally(&accounts->tally);
	*accounts = (struct accounts){};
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
	int at = tally_package(&accounts->tally.head, package);

	return at < 0 ? 0 : accounts->waiting[at];
}

__u64 account_estimated(const struct accounts *accounts, const struct account *account,
			int package)
{
	int at = tally_package(&accounts->tally.head, package);

	return at < 0 || !account->entry ? 0 : account->entry->estimated[at];
}

struct aet_count account_count(const struct accounts *accounts, const struct account *account,
			       int package)
{
	int at = tally_package(&accounts->tally.head, package);
	const struct tally_account *entry = account->entry;
	struct aet_count count = {};

	if (!entry || account->id == AET_REMOVED_ID)
		count = aet_group_count(account->group, package, accounts->event);
	else
		count = (struct aet_count){
			.flags = entry->flags, .known = at >= 0 && !(entry->unknown & BIT(at))
		};
	if (entry && count.known && at >= 0)
		count.value += entry->counts[at];
	return count;
}

struct workload account_workload(const struct accounts *accounts, const struct account *account)
{
	struct workload workload;

	/* The idle task is the only one that cannot be moved. */
	if (account->id == AET_ROOT_ID)
		return workload_named("system", accounts->following ? IDLE_NAME : "(ungrouped)");
	if (account->id == AET_REMOVED_ID)
		return workload_named("system", "(removed)");
	if (account->entry)
		return tally_workload(account->entry);
	/* No daemon has taken this group up since the mount, or since an upgrade. */
	if (!workload_read(account->group->path, &workload))
		return workload;
	if (pod_of_group("", account->group->path, &workload))
		return workload;
	return workload_named("group", account->group->path);
}
