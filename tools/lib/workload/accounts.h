/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * All the core energy that the machine has counted, by whom it is billed to. Everything that
 * shows or records workloads starts here.
 *
 * An account is a workload of aet follow's, whichever groups it has been in, or a group that
 * someone else has made. On aetfs its count starts at zero and never falls, and the accounts add
 * up to the machine, with what is still waiting: the count of one that is no longer listed has
 * gone to AET_REMOVED_ID's. On Linux's own driver only a followed account's count starts at zero.
 */
#ifndef AET_WORKLOAD_ACCOUNTS_H
#define AET_WORKLOAD_ACCOUNTS_H

#include "tally.h"

/* The recorder's folder has this file while ended workloads are to wait for it. */
#define STORED_FILE "/run/aet-record/stored"

struct account {
	__u64 id;		/* for good, within the snapshot's epoch; below 2^63 */
	bool followed;		/* it is a workload of aet follow's */
	bool exists;
	bool lends;		/* its group's count includes a temporary group's */
	__u64 created, removed;	/* in nanoseconds since 1970, or 0 */
	/*
	 * The group that is its alone, and since when (CLOCK_BOOTTIME; 0 for always). A followed
	 * account has none while it is in a pool or in several control groups, or has ended.
	 */
	const struct aet_group *group;
	__u64 group_since;
	const struct tally_account *entry;	/* NULL if its counts are its group's */
};

struct accounts {
	struct aet_snapshot *snapshot;
	int event;		/* the snapshot's index of core energy, or -1 */
	struct account *all;	/* in the order of their ids */
	size_t count;

	/* aet follow is placing tasks, so the root group is the idle task's. */
	bool following;
	__u64 following_since;	/* without a break: CLOCK_BOOTTIME, in nanoseconds */

	struct tally tally;	/* with what the groups have counted since it was written */
	__u64 waiting[TALLY_PACKAGES];
};

/* Unless we @bill_lenders, each group is an account. Returns 0 or a negative errno. */
int accounts_read(const struct aet *aet, bool bill_lenders, struct accounts *accounts);
/* As aet_error(), for this thread's last accounts_read(). */
const char *accounts_error(void);
/* One for each group. They take the snapshot over. */
struct accounts accounts_of(struct aet_snapshot *snapshot);
/* Put the workloads of @tally, which they take over, in place of its groups. */
void accounts_apply(struct accounts *accounts, struct tally tally);
void free_accounts(struct accounts *accounts);
struct account *accounts_find(const struct accounts *accounts, __u64 id);
/*
 * For the recorder: all of these are on disk, so aet follow may forget those that have ended.
 * False, with errno set, if STORED_FILE cannot be written.
 */
bool accounts_say_stored(const struct accounts *accounts);
/* What pools have counted on one package and is in no account yet. It is dealt within a minute. */
__u64 accounts_waiting(const struct accounts *accounts, int package);

static inline __u64 accounts_microjoules(const struct accounts *accounts, __u64 count)
{
	return (__uint128_t)count * 1000000 >>
	       accounts->snapshot->events[accounts->event].fraction_bits;
}

/* Its core energy on one package, in the counts of the snapshot's event. */
struct aet_count account_count(const struct accounts *accounts, const struct account *account,
			       int package);
/* The part of that which was dealt out of pools by CPU time. It never falls either. */
__u64 account_estimated(const struct accounts *accounts, const struct account *account,
			int package);
/* To be freed. A group that aet follow did not make has the kind "group", unless it is a pod's. */
struct workload account_workload(const struct accounts *accounts, const struct account *account);

#endif
