/* SPDX-License-Identifier: GPL-2.0-only */
/* When names are looked up, and what becomes of the answers. */
#ifndef AET_FOLLOW_NAMES_H
#define AET_FOLLOW_NAMES_H

#include "follower.h"

/* It has had a new task, which may tell what is still missing. */
void names_note_arrival(struct follower *follower, struct followed *workload);
/* It has used energy, so a new name would matter. */
void names_note_use(struct follower *follower, struct followed *workload);
void names_look_up_all(struct follower *follower);
/* Take the answers, and ask what is due. Returns when there is more to ask. */
__u64 names_tend(struct follower *follower);
/* Go on in new accounts for those that have been renamed. For a review. */
void names_rename(struct follower *follower);

#endif
