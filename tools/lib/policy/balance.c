// SPDX-License-Identifier: GPL-2.0-only
/*
 * Who gets a place, in this order: a tenant that is at work, a member that is busy, a tenant
 * that sleeps, and a member that sleeps. Nobody gets another's place directly: that is cleared,
 * drains, and is free at a later call.
 */
#include "balance.h"

/* How many times as warm one must be to displace a busy member of the same, or another, tenant. */
#define SIBLING_FACTOR	2
#define STRANGER_FACTOR	8
/* To find who has woken, all of a pool's members are read. So large pools are split. */
#define POOL_SIZE	64
#define EXTRA_POOLS_DIVISOR 8

static size_t nr_spare(const struct policy *policy)
{
	return policy->counts[PLACE_FREE] + policy->room;
}

static size_t nr_coming(const struct policy *policy)
{
	return nr_spare(policy) + policy->counts[PLACE_DRAINING];
}

static bool is_lodger(const struct member *member)
{
	return !member->place->tenant;
}

/* Take all its members out of the common pools. False if there is no place for them. */
static bool house(struct policy *policy, struct tenant *tenant)
{
	struct place *place = TAILQ_FIRST(&tenant->pools) ?:
		policy_open(policy, tenant->nr_lodgers > 1 ? PLACE_POOL : PLACE_OWN, tenant);

	for (struct member *member = TAILQ_FIRST(&tenant->members); place && member;
	     member = TAILQ_NEXT(member, in_tenant)) {
		if (member->place && is_lodger(member))
			policy_move(policy, member, place);
	}
	return place;
}

/* A tenant that has other members keeps one place as their pool, unless we must have it. */
static void clear(struct policy *policy, struct place *place, bool entirely)
{
	if (!entirely && TAILQ_EMPTY(&place->tenant->pools)) {
		policy_make_pool(policy, place);
		return;
	}
	while (place->nr_members)
		policy_move_to_pool(policy, TAILQ_FIRST(&place->members));
}

static bool is_pinned(const struct place *place)
{
	return place->state == PLACE_OWN && TAILQ_FIRST(&place->members)->pinned;
}

/* Whether its members would go to a common pool. */
static bool is_last(const struct place *place)
{
	const struct tenant *tenant = place->tenant;

	if (place->state == PLACE_OWN)
		return tenant->nr_members == 1;
	return TAILQ_FIRST(&tenant->pools) == TAILQ_LAST(&tenant->pools, places);
}

struct candidate {
	struct place *place;
	double heat;
};

struct candidates {
	struct candidate *all;
	size_t count;
};

static void free_candidates(struct candidates *candidates)
{
	free(candidates->all);
}

static int compare_candidates(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return COMPARE(a->heat, b->heat);
}

/* The places that tenants could lose, the coolest first. */
static struct candidates list_candidates(const struct policy *policy)
{
	struct candidates list = {};

	for (int state = PLACE_OWN; state <= PLACE_POOL; state++) {
		for (struct place *place = TAILQ_FIRST(&policy->places[state]); place;
		     place = TAILQ_NEXT(place, in_state)) {
			if (!place->tenant || is_pinned(place))
				continue;
			*(struct candidate *)append(&list.all, &list.count, sizeof(*list.all)) =
				(struct candidate){ place, heat_at(place->heat, policy->now) };
		}
	}
	if (list.count)
		qsort(list.all, list.count, sizeof(*list.all), compare_candidates);
	return list;
}

/* Clear sleepers' places until @wanted are coming; their tenants' last ones only if @last. */
static void clear_sleepers(struct policy *policy, const struct candidates *list, size_t wanted,
			   bool last)
{
	for (size_t i = 0; i < list->count && list->all[i].heat < BUSY_HEAT; i++) {
		struct place *place = list->all[i].place;

		/* So no number of workloads costs a tenant its place while tenants are few. */
		if (nr_coming(policy) >= wanted ||
		    (last && policy->nr_housed <= policy_capacity(policy) / 2))
			return;
		if (place->tenant && is_last(place) == last && (last || place->state == PLACE_OWN))
			clear(policy, place, last);
	}
}

static bool may_displace(const struct member *member, double heat, struct candidate holder)
{
	const struct tenant *ours = member->tenant, *theirs = holder.place->tenant;

	if (holder.place->state != PLACE_OWN || theirs->nr_places < 2)
		return false;
	if (is_lodger(member))
		return true;
	if (theirs == ours)
		return heat > SIBLING_FACTOR * holder.heat;
	/* With less of a margin than the other way, so that the two do not take turns. */
	if (theirs->nr_places > ours->nr_places + 1)
		return heat > holder.heat * SIBLING_FACTOR / STRANGER_FACTOR;
	return heat > STRANGER_FACTOR * holder.heat;
}

/* Clear one place for a busy member, though all are in use. */
static void displace(struct policy *policy, const struct candidates *list,
		     const struct member *member)
{
	double heat = heat_at(member->heat, policy->now);
	size_t before = nr_coming(policy);

	for (size_t i = 0; i < list->count && nr_coming(policy) <= before; i++) {
		if (list->all[i].place->tenant && may_displace(member, heat, list->all[i]))
			clear(policy, list->all[i].place, false);
	}
	/* There are more tenants at work than places. */
	for (size_t i = 0; is_lodger(member) && i < list->count && nr_coming(policy) <= before &&
	     heat > SIBLING_FACTOR * list->all[i].heat; i++) {
		if (list->all[i].place->tenant)
			clear(policy, list->all[i].place, true);
	}
}

struct claim {
	struct member *member;
	double heat;
};

static int compare_claims(const void *left, const void *right)
{
	const struct claim *a = left, *b = right;

	return COMPARE(is_lodger(b->member), is_lodger(a->member)) ?: COMPARE(b->heat, a->heat);
}

/* Those that still stand, the strongest first. */
static size_t list_claims(struct policy *policy, struct claim **claims)
{
	struct member *member, *next;
	size_t count = 0;

	for (member = TAILQ_FIRST(&policy->claims); member; member = next) {
		double heat = member->pinned ? INFINITY : heat_at(member->heat, policy->now);

		next = TAILQ_NEXT(member, in_claims);
		if (heat < BUSY_HEAT)
			policy_drop_claim(policy, member);
		else
			*(struct claim *)append(claims, &count, sizeof(**claims)) =
				(struct claim){ member, heat };
	}
	if (count)
		qsort(*claims, count, sizeof(**claims), compare_claims);
	return count;
}

/* Returns how many are left unmet, at the start of @claims. */
static size_t meet_claims(struct policy *policy, struct claim *claims, size_t count)
{
	size_t unmet = 0;

	for (size_t i = 0; i < count; i++) {
		if (is_lodger(claims[i].member))
			house(policy, claims[i].member->tenant);
	}
	for (size_t i = 0; i < count; i++) {
		struct member *member = claims[i].member;
		struct place *place;

		if (!member->is_claiming)
			continue;
		place = policy_open(policy, PLACE_OWN, member->tenant);
		if (place)
			policy_move(policy, member, place);
		else
			claims[unmet++] = claims[i];
	}
	return unmet;
}

static void make_room(struct policy *policy, const struct claim *unmet, size_t count)
{
	size_t stock = policy_stock(policy), wanted = stock + count;
	struct candidates list __free(candidates) = {};
	size_t promised;

	if (nr_coming(policy) >= wanted + MIN(policy->nr_lodging, stock))
		return;
	list = list_candidates(policy);
	clear_sleepers(policy, &list, wanted + MIN(policy->nr_lodging, stock), false);
	clear_sleepers(policy, &list, wanted, true);
	/* The last free place is kept for a common pool. */
	promised = nr_coming(policy) - (nr_coming(policy) && TAILQ_EMPTY(&policy->common_pools));
	for (size_t i = promised; i < count && i < promised + stock; i++) {
		if (unmet[i].member->place)
			displace(policy, &list, unmet[i].member);
	}
}

static void split_pools(struct policy *policy)
{
	size_t most = policy_capacity(policy) / EXTRA_POOLS_DIVISOR;
	size_t size = MAX(POOL_SIZE, policy->nr_members / (most + 1));

	for (struct place *pool = TAILQ_FIRST(&policy->places[PLACE_POOL]); pool;
	     pool = TAILQ_NEXT(pool, in_state)) {
		struct place *other;

		/* Lodgers that can have places of their tenants' are not moved twice. */
		if (pool->nr_members < 2 * size || policy->nr_extra_pools >= most ||
		    nr_spare(policy) <= policy_stock(policy) / 2 ||
		    (!pool->tenant && policy->nr_housed <= policy_capacity(policy) / 2))
			continue;
		other = policy_open(policy, PLACE_POOL, pool->tenant);
		while (other && other->nr_members < size)
			policy_move(policy, TAILQ_LAST(&pool->members, members), other);
	}
}

/* What is spare beyond the stock goes to those who sleep. */
static void share_plenty(struct policy *policy)
{
	size_t stock = policy_stock(policy);
	struct tenant *tenant, *next;
	struct place *pool, *place;

	for (tenant = TAILQ_FIRST(&policy->lodging); tenant; tenant = next) {
		next = TAILQ_NEXT(tenant, in_lodging);
		if (nr_spare(policy) > stock || !TAILQ_EMPTY(&tenant->pools))
			house(policy, tenant);
	}
	/* Twice the stock, so that they are not moved out again for the next newcomer. */
	while (nr_spare(policy) > 2 * stock && (pool = TAILQ_FIRST(&policy->places[PLACE_POOL]))) {
		struct member *member = TAILQ_FIRST(&pool->members);

		place = policy_open(policy, PLACE_OWN, member->tenant);
		if (!place)
			return;
		policy_move(policy, member, place);
	}
}

bool policy_promote(struct policy *policy)
{
	struct claim *claims __free(malloc) = NULL;
	size_t count;

	if (policy->counts[PLACE_FREE] <= policy_stock(policy) / 4)
		return false;
	count = list_claims(policy, &claims);
	return meet_claims(policy, claims, count) < count;
}

void policy_balance(struct policy *policy)
{
	struct claim *claims __free(malloc) = NULL;
	size_t unmet = list_claims(policy, &claims);

	unmet = meet_claims(policy, claims, unmet);
	if (!unmet) {
		share_plenty(policy);
		split_pools(policy);
	}
	make_room(policy, claims, unmet);
}
