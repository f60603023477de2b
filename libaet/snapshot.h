/* SPDX-License-Identifier: MIT */
/*
 * Every source builds a snapshot in the same steps: it adds the events and the packages, then
 * the groups, whose readings it fills in, and finishes it.
 */
#ifndef LIBAET_SNAPSHOT_H
#define LIBAET_SNAPSHOT_H

#include "error.h"

/* What a reader cares for. A source may leave out the rest. */
struct selection {
	const char *const *events;	/* up to a NULL; or NULL for all */
	bool all_groups;
	char **paths;
	size_t count;
	__u64 *ids;			/* of the first of @paths, as far as they are known */
	size_t nr_ids;
};

/* One group's own counts on one package, in the order of the snapshot's events. */
struct reading {
	unsigned int flags;
	__u32 available;	/* bit N: counts[N] is known */
	__u64 counts[];
};

struct group {
	struct aet_group public;
	const struct snapshot *snapshot;
	char *storage;	/* a reading for each package, and then the path */
};

/* The part of AET_REMOVED_ID's counts on one package that is billed to a lender. */
struct repayment {
	__u64 lender;
	int package;
	__u64 counts[AET_MAX_EVENTS];
};

struct snapshot {
	struct aet_snapshot public;
	char epoch[2 * AET_WORD_SIZE];
	struct aet_event events[AET_MAX_EVENTS];
	int packages[AET_MAX_PACKAGES];
	__u64 losses[AET_MAX_PACKAGES];	/* of each of @packages: changes when data is lost */
	struct group *groups;		/* sorted by id, once it is finished */
	struct repayment *repayments;
	size_t nr_repayments;
	struct aet_regions *regions;
};

/* Those that return a pointer return NULL for lack of memory. */
struct snapshot *snapshot_new(void);
int snapshot_add_event(struct snapshot *snapshot, const char *name, const char *unit,
		       __u64 fraction_bits);
/* Unless it is there already. */
int snapshot_add_package(struct snapshot *snapshot, __u64 id);
/* A copy of @group, of which no count is known yet. It moves when another is added. */
struct group *snapshot_add_group(struct snapshot *snapshot, const struct aet_group *group);
int snapshot_add_repayment(struct snapshot *snapshot, __u64 lender, int package,
			   const void *counts);
int snapshot_finish(struct snapshot *snapshot);
/* Give @snapshot to the caller, or free it after an error. Returns @err. */
int snapshot_hand_over(struct snapshot *snapshot, int err, struct aet_snapshot **result);

/* These return NULL or 0 if there is no such group or package. @group may be NULL. */
struct group *snapshot_group(const struct snapshot *snapshot, __u64 id);
struct reading *group_reading(const struct group *group, int package);
__u64 snapshot_losses(const struct aet_snapshot *snapshot, int package);
/* Its position, or -1. */
int snapshot_find_package(const struct aet_snapshot *snapshot, int package);

#endif
