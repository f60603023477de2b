/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which workloads get RMIDs. A policy has places, which stand for groups, and members, which
 * stand for workloads. It says where each member belongs, and does nothing else: the caller
 * measures, moves the tasks, and says when a place that was left has stopped counting.
 *
 * A member has a place of its own, or is in a pool of its tenant's, or else in a common pool.
 * Documentation/workloads.md has the rules and their reasons.
 */
#ifndef AET_POLICY_H
#define AET_POLICY_H

#include <sys/queue.h>

#include "heat.h"

enum place_state { PLACE_FREE, PLACE_OWN, PLACE_POOL, PLACE_DRAINING, NR_PLACE_STATES };

TAILQ_HEAD(members, member);
TAILQ_HEAD(places, place);

/* The caller allocates members and places, zeroed, and may read them. */
struct member {
	bool pinned;		/* the caller's to set, with policy_pin() */
	struct tenant *tenant;
	struct place *place;	/* NULL while the policy has none at all */
	struct heat heat;
	bool is_moving, is_claiming;

	TAILQ_ENTRY(member) in_place, in_tenant, in_moves, in_claims;
};

struct place {
	enum place_state state;
	struct tenant *tenant;	/* NULL for a common pool, and while it has no members */
	struct members members;
	size_t nr_members;
	struct heat heat;
	struct heat alarm;	/* a pool that gets warmer than this is stirring */

	TAILQ_ENTRY(place) in_state, in_tenant;
};

struct tenant {
	char *name;		/* first, as the key */
	struct members members;
	struct places pools;
	size_t nr_members, nr_places;
	size_t nr_lodgers;	/* its members in common pools */

	TAILQ_ENTRY(tenant) in_lodging;
};

struct policy {
	__u64 now;		/* the caller's to set, in nanoseconds */
	size_t room;		/* likewise: how many more places it could give */

	struct places places[NR_PLACE_STATES], common_pools;
	size_t counts[NR_PLACE_STATES];
	size_t nr_members, nr_extra_pools;
	size_t nr_housed;	/* tenants that have a place */
	void *tenants;		/* a tree */

	TAILQ_HEAD(, tenant) lodging;	/* those that have lodgers */
	size_t nr_lodging;
	struct members unplaced, moves;
	struct members claims;	/* pooled, and busy or pinned */
	struct heat all, late;	/* of every place, and of those that woke in a pool */
};

void policy_init(struct policy *policy);
size_t policy_capacity(const struct policy *policy);

/* A new place, as PLACE_FREE or PLACE_DRAINING. */
void policy_give(struct policy *policy, struct place *place, enum place_state state);
/* It is gone. Its members move. */
void policy_take(struct policy *policy, struct place *place);
/* A draining place has stopped counting. */
void policy_release(struct policy *policy, struct place *place);

/* It gets a place at once: @former, if that is not NULL, which is draining and was its own. */
void policy_add(struct policy *policy, struct member *member, const char *tenant,
		struct place *former);
void policy_remove(struct policy *policy, struct member *member);
void policy_set_tenant(struct policy *policy, struct member *member, const char *tenant);
/* A pinned member claims a place of its own, and keeps it. */
void policy_pin(struct policy *policy, struct member *member, bool pinned);

/* The place has counted that much in the last @ns. */
void policy_warm(struct policy *policy, struct place *place, double joules, __u64 ns);
/* Whether someone in that pool seems to have woken, so that it should be dealt now. */
bool policy_is_stirring(const struct policy *policy, const struct place *pool);
/* A member's part, from 0 to 1, of what its pool has just been dealt. */
void policy_share(struct policy *policy, struct member *member, double part);
/* Every member has had its share of the last @ns. */
void policy_dealt(struct policy *policy, struct place *pool, __u64 ns);
/* Whether so much wakes in pools that they should be watched closely. */
bool policy_is_hurried(const struct policy *policy);

/* The next member whose place has changed, the most urgent first; or NULL. */
struct member *policy_next_move(struct policy *policy);

/* For balance.c. */
size_t policy_stock(const struct policy *policy);
/* A free place as @state, unless that is the last and there is no common pool yet. */
struct place *policy_open(struct policy *policy, enum place_state state, struct tenant *tenant);
/* Make a place that has one member the pool of its tenant. */
void policy_make_pool(struct policy *policy, struct place *place);
void policy_move(struct policy *policy, struct member *member, struct place *place);
/* To its tenant's smallest pool, or else a common one, but not to where it is. */
void policy_move_to_pool(struct policy *policy, struct member *member);
void policy_drop_claim(struct policy *policy, struct member *member);

#endif
