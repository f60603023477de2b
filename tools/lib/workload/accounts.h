/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * All the core energy that the machine has counted, by whom it is billed to. Everything that
 * shows or records workloads starts here.
 *
 * On aetfs an account's count starts at zero and never falls, and the accounts add up to the
 * machine: the count of one that is no longer listed has gone to AET_REMOVED_ID's.
 */
#ifndef AET_WORKLOAD_ACCOUNTS_H
#define AET_WORKLOAD_ACCOUNTS_H

#include "workload.h"

struct account {
	__u64 id;		/* for good, within the snapshot's epoch */
	const struct aet_group *group;	/* where its tasks are counted, or last were */
	bool exists;
	bool lends;		/* its count includes a temporary group's */
	__u64 created, removed;	/* in nanoseconds since 1970, or 0 */
};

struct accounts {
	struct aet_snapshot *snapshot;
	int event;		/* the snapshot's index of core energy, or -1 */
	bool following;		/* aet follow runs, so the root group is the idle task's */
	struct account *all;	/* in the order of their ids */
	size_t count;
};

/* A temporary group has an account of its own unless we @bill_lenders. A failure is libaet's. */
int accounts_read(const struct aet *aet, bool bill_lenders, struct accounts *accounts);
/* They take the snapshot over. */
struct accounts accounts_of(struct aet_snapshot *snapshot);
void free_accounts(struct accounts *accounts);
struct account *accounts_find(const struct accounts *accounts, __u64 id);

/* Its core energy on one package, in the counts of the snapshot's event. */
struct aet_count account_count(const struct accounts *accounts, const struct account *account,
			       int package);
/* To be freed. A group that aet follow did not make has the kind "group". */
struct workload account_workload(const struct accounts *accounts, const struct account *account);

#endif
