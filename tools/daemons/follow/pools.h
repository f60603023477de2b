/* SPDX-License-Identifier: GPL-2.0-only */
/* Dealing a pool's measured energy out to those who were in it, by their CPU time. */
#ifndef AET_FOLLOW_POOLS_H
#define AET_FOLLOW_POOLS_H

#include "follower.h"

/* The seat has just come into a group that has no holder. */
void pool_join(struct follower *follower, struct seat *seat);
/* It is about to leave, and keeps a claim on what it has used there. */
void pool_leave(struct follower *follower, struct seat *seat);
/* Whether it has counted something that nobody has been credited with. */
bool pool_has_energy(const struct follower *follower, const struct group *pool);
/*
 * Credit what it had counted at the last review. If nobody seems to have run, that waits, since
 * CPU time is booked late too; unless this is the @last chance.
 */
void pool_deal(struct follower *follower, struct group *pool, bool last);

#endif
