/* SPDX-License-Identifier: GPL-2.0-only */
/* Moving tasks to where their seats are. */
#ifndef AET_FOLLOW_PLACE_H
#define AET_FOLLOW_PLACE_H

#include "follower.h"

/* Each thread is placed by its own cgroup, which can differ from its process's. */
void place_thread(struct follower *follower, pid_t tid);
/* Take the kernel's news, and move the tasks that it is about. */
void place_arrivals(struct follower *follower);
/* Look again for the children that were being forked meanwhile. */
void place_latecomers(struct follower *follower);
/* Move a seat and its tasks to where the policy wants it, unless some are on loan. */
void place_seat(struct follower *follower, struct seat *seat);
/* Do that for a few of the seats that are to move. Returns whether there may be more. */
bool place_moves(struct follower *follower);

#endif
