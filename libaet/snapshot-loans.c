// SPDX-License-Identifier: MIT
/* Billing a group for the work that it has lent to others; see Documentation/snapshot.md. */
#include "snapshot.h"

static void move_counts(const struct snapshot *snapshot, struct reading *to, struct reading *from,
			const __u64 *counts)
{
	if (!to || !from)
		return;
	for (size_t i = 0; i < snapshot->public.nr_events; i++) {
		to->counts[i] += counts[i];
		from->counts[i] -= counts[i];
	}
	to->flags |= from->flags;
}

/* A lender is older than its borrowers, and is listed as long as they are. */
static void bill_lender(const struct snapshot *snapshot, struct group *group)
{
	__u64 id = group->public.lender;
	struct group *lender = id && id < group->public.id ? snapshot_group(snapshot, id) : NULL;

	if (!lender)
		return;
	for (size_t i = 0; i < snapshot->public.nr_packages; i++) {
		int package = snapshot->packages[i];
		struct reading *from = group_reading(group, package);

		move_counts(snapshot, group_reading(lender, package), from, from->counts);
	}
	free(group->storage);
	group->storage = NULL;
}

void aet_snapshot_bill_lenders(struct aet_snapshot *public)
{
	struct snapshot *snapshot = container_of(public, struct snapshot, public);
	struct group *removed = snapshot_group(snapshot, AET_REMOVED_ID);
	size_t kept = 0;

	while (snapshot->nr_repayments) {
		const struct repayment *paid = &snapshot->repayments[--snapshot->nr_repayments];
		struct group *lender = snapshot_group(snapshot, paid->lender);

		move_counts(snapshot, group_reading(lender, paid->package),
			    group_reading(removed, paid->package), paid->counts);
	}
	/* Newest first, so that each lender still has its readings. */
	for (size_t i = public->nr_groups; i--;)
		bill_lender(snapshot, &snapshot->groups[i]);
	for (size_t i = 0; i < public->nr_groups; i++) {
		if (snapshot->groups[i].storage)
			snapshot->groups[kept++] = snapshot->groups[i];
	}
	public->nr_groups = kept;
}
