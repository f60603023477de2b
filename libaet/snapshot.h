/* SPDX-License-Identifier: MIT */
/* A snapshot as its sources build it. */
#ifndef LIBAET_SNAPSHOT_H
#define LIBAET_SNAPSHOT_H

#include "context.h"

#define MAX_FRACTION_BITS 27

/* One group's own counts on one package, in the order of the snapshot's events. */
struct reading {
	int package;
	unsigned int flags;
	__u32 available;	/* bit N: counts[N] is known */
	__u64 *counts;
};

struct group {
	struct aet_group public;
	struct reading *readings;	/* sorted by package */
	size_t nr_readings;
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
	__u64 losses[AET_MAX_PACKAGES];	/* in the binary form: changes when data is lost */
	struct group *groups;		/* sorted by id, once it is finished */
	struct repayment *repayments;
	size_t nr_repayments;
	struct aet_regions *regions;
	/* If set, the groups' readings, paths and counts are in these, and not theirs to free. */
	struct reading *readings;
	void *bytes;
};

static inline void free_snapshot(struct aet_snapshot **snapshot)
{
	aet_snapshot_free(*snapshot);
}

static inline bool snapshot_is_binary(const struct aet_snapshot *snapshot)
{
	return container_of(snapshot, struct snapshot, public)->bytes;
}

static inline __u64 snapshot_losses(const struct aet_snapshot *snapshot, size_t package_index)
{
	return container_of(snapshot, struct snapshot, public)->losses[package_index];
}

/* Without its regions. */
int snapshot_read(const struct aet *aet, const struct selection *selection,
		  struct aet_snapshot **result);
bool selection_has_event(const struct selection *selection, const char *name);
struct group *snapshot_group(const struct snapshot *snapshot, __u64 id);
struct reading *group_reading(const struct group *group, int package);

struct snapshot *snapshot_new(void);
int snapshot_add_event(struct snapshot *snapshot, const char *name, const char *unit,
		       __u64 fraction_bits);
/* Add a copy of @group with one empty reading, and return that; NULL for lack of memory. */
struct reading *snapshot_add_row(struct snapshot *snapshot, const struct aet_group *group,
				 int package);
/* Merge the rows of each group, and sort. */
int snapshot_finish(struct snapshot *snapshot);
/* From the two forms of aetfs's snapshot. @text is overwritten, and @bytes taken over. */
int snapshot_parse(struct snapshot *snapshot, char *text);
int snapshot_unpack(struct snapshot *snapshot, void *bytes, size_t size);
void snapshot_sort(struct snapshot *snapshot);
/* Give @snapshot to the caller, or free it after an error. Returns @err. */
int snapshot_hand_over(struct snapshot *snapshot, int err, struct aet_snapshot **result);

#endif
