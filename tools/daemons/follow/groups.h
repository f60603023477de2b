/* SPDX-License-Identifier: GPL-2.0-only */
/* Our monitor groups. They are made once and handed on, so that no RMID goes through limbo. */
#ifndef AET_FOLLOW_GROUPS_H
#define AET_FOLLOW_GROUPS_H

#include "follower.h"

/* It is added if need be. */
struct control *control_get(struct follower *follower, const char *path);

/* A snapshot of core energy, with what was lent billed to its lenders. A failure is libaet's. */
int groups_read(struct follower *follower, struct aet_snapshot **snapshot);
/* Take its counts from @listed, and return by how much they have risen. */
__u64 group_observe(struct follower *follower, struct group *group,
		    const struct aet_snapshot *snapshot, const struct aet_group *listed);
/* It has no place yet, and no control group. */
struct group *group_add(struct follower *follower, const struct tally_group *entry);
void group_give(struct follower *follower, struct group *group, const struct aet_group *listed,
		enum place_state state);
/* Make groups until @control has @wanted free ones, as far as there is room. */
void groups_stock(struct follower *follower, struct control *control, size_t wanted);
/* Make the next few ahead of need, so that no new workload has to wait for that. */
void groups_stock_ahead(struct follower *follower);

/* It is to be published. */
void group_touch(struct follower *follower, struct group *group);
/* What it had counted on one package at the last review, and nobody has been credited with. */
struct aet_count group_take_step(struct follower *follower, struct group *group, size_t package);
/* Credit all that to one workload. */
void group_credit(struct follower *follower, struct group *group, struct followed *workload);
/* To be called only once the old holder has been credited. @holder may be NULL. */
void group_set_holder(struct follower *follower, struct group *group, struct followed *holder);
/* No snapshot lists it any more. */
void group_forget(struct follower *follower, struct group *group);

/* Remove every workload's group, which puts its tasks back. Returns how many failed. */
int groups_remove_all(const struct aet *aet);
/* Remove the records of groups that have long been gone, or @all of them. */
void groups_expire_records(const struct follower *follower, bool all);
/* An ioctl of the snapshot's file. -1 if it fails, as on Linux's own driver. */
int groups_ask_module(const struct follower *follower, unsigned long request, void *argument);

#endif
