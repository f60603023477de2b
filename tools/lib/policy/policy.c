// SPDX-License-Identifier: GPL-2.0-only
/* The policy's books: who is where, and how warm. balance.c decides on the changes. */
#include <search.h>

#include "policy.h"

/* This part of the places is kept free, so that one who wakes need not wait for a drain. */
#define STOCK_DIVISOR	8
#define MIN_STOCK	2
/* The alarm is set this far above a pool's usual heat, and forgets a peak slowly. */
#define ALARM_FACTOR	1.25
#define ALARM_FADE_NS	(60 * NSEC_PER_SEC)
/* Over a longer time, the sleepers' CPU time can hide that of one who has just woken. */
#define SHARP_DEAL_NS	(2 * NSEC_PER_SEC)
/* We hurry while those that wake have used this part of the recent energy in pools. */
#define LATE_PART	0.005
/* And these joules more, since the watch must not use more than it is for. */
#define LATE_JOULES	0.5
/* Without the hurry they would have used so many times as much there, and it must not lapse. */
#define HURRY_GAIN	8
#define LATE_FADE_NS	(10 * NSEC_PER_SEC)

void policy_init(struct policy *policy)
{
	*policy = (struct policy){};
	for (int i = 0; i < NR_PLACE_STATES; i++)
		TAILQ_INIT(&policy->places[i]);
	TAILQ_INIT(&policy->common_pools);
	TAILQ_INIT(&policy->lodging);
	TAILQ_INIT(&policy->unplaced);
	TAILQ_INIT(&policy->moves);
	TAILQ_INIT(&policy->claims);
}

size_t policy_capacity(const struct policy *policy)
{
	size_t sum = policy->room;

	for (int i = 0; i < NR_PLACE_STATES; i++)
		sum += policy->counts[i];
	return sum;
}

size_t policy_stock(const struct policy *policy)
{
	return MAX(MIN_STOCK, policy_capacity(policy) / STOCK_DIVISOR);
}

static struct places *pools_of(struct policy *policy, struct tenant *tenant)
{
	return tenant ? &tenant->pools : &policy->common_pools;
}

static void unlist(struct policy *policy, struct place *place)
{
	TAILQ_REMOVE(&policy->places[place->state], place, in_state);
	policy->counts[place->state]--;
	if (place->state == PLACE_POOL) {
		TAILQ_REMOVE(pools_of(policy, place->tenant), place, in_tenant);
		policy->nr_extra_pools -= !TAILQ_EMPTY(pools_of(policy, place->tenant));
	}
	if (place->tenant)
		policy->nr_housed -= !--place->tenant->nr_places;
}

static void list(struct policy *policy, struct place *place, enum place_state state,
		 struct tenant *tenant)
{
	place->state = state;
	place->tenant = tenant;
	TAILQ_INSERT_TAIL(&policy->places[state], place, in_state);
	policy->counts[state]++;
	if (state == PLACE_POOL) {
		policy->nr_extra_pools += !TAILQ_EMPTY(pools_of(policy, tenant));
		TAILQ_INSERT_TAIL(pools_of(policy, tenant), place, in_tenant);
		place->alarm = (struct heat){};
	}
	if (tenant)
		policy->nr_housed += !tenant->nr_places++;
}

static void relist(struct policy *policy, struct place *place, enum place_state state,
		   struct tenant *tenant)
{
	unlist(policy, place);
	list(policy, place, state, tenant);
}

struct place *policy_open(struct policy *policy, enum place_state state, struct tenant *tenant)
{
	struct place *place = TAILQ_FIRST(&policy->places[PLACE_FREE]);

	if (!place || (tenant && TAILQ_EMPTY(&policy->common_pools) &&
		       policy->counts[PLACE_FREE] == 1))
		return NULL;
	relist(policy, place, state, tenant);
	place->heat = (struct heat){};
	return place;
}

void policy_make_pool(struct policy *policy, struct place *place)
{
	relist(policy, place, PLACE_POOL, place->tenant);
}

void policy_drop_claim(struct policy *policy, struct member *member)
{
	if (member->is_claiming)
		TAILQ_REMOVE(&policy->claims, member, in_claims);
	member->is_claiming = false;
}

static void check_claim(struct policy *policy, struct member *member)
{
	if (member->is_claiming || !member->place || member->place->state != PLACE_POOL ||
	    (!member->pinned && heat_at(member->heat, policy->now) < BUSY_HEAT))
		return;
	TAILQ_INSERT_TAIL(&policy->claims, member, in_claims);
	member->is_claiming = true;
}

static void drop_move(struct policy *policy, struct member *member)
{
	if (member->is_moving)
		TAILQ_REMOVE(&policy->moves, member, in_moves);
	member->is_moving = false;
}

static void add_heat(struct heat *heat, double joules, __u64 now, __u64 fade_ns)
{
	*heat = (struct heat){ fmax(0, heat_faded(*heat, now, fade_ns) + joules), now };
}

/* It takes its heat along. */
static void leave(struct policy *policy, struct member *member)
{
	double heat = heat_at(member->heat, policy->now);
	struct tenant *tenant = member->tenant;
	struct place *place = member->place;

	TAILQ_REMOVE(place ? &place->members : &policy->unplaced, member, in_place);
	if (!place)
		return;
	if (!place->tenant && !--tenant->nr_lodgers) {
		TAILQ_REMOVE(&policy->lodging, tenant, in_lodging);
		policy->nr_lodging--;
	}
	add_heat(&place->heat, -heat, policy->now, FADE_NS);
	add_heat(&place->alarm, -ALARM_FACTOR * heat, policy->now, ALARM_FADE_NS);
	if (!--place->nr_members)
		relist(policy, place, PLACE_DRAINING, NULL);
}

static void enter(struct policy *policy, struct member *member, struct place *place)
{
	double heat = heat_at(member->heat, policy->now);
	struct tenant *tenant = member->tenant;

	member->place = place;
	TAILQ_INSERT_TAIL(place ? &place->members : &policy->unplaced, member, in_place);
	drop_move(policy, member);
	if (place && (place->state == PLACE_OWN || heat >= BUSY_HEAT))
		TAILQ_INSERT_HEAD(&policy->moves, member, in_moves);
	else
		TAILQ_INSERT_TAIL(&policy->moves, member, in_moves);
	member->is_moving = true;
	if (!place || place->state == PLACE_OWN)
		policy_drop_claim(policy, member);
	if (!place)
		return;
	if (!place->tenant && !tenant->nr_lodgers++) {
		TAILQ_INSERT_TAIL(&policy->lodging, tenant, in_lodging);
		policy->nr_lodging++;
	}
	add_heat(&place->heat, heat, policy->now, FADE_NS);
	place->nr_members++;
}

void policy_move(struct policy *policy, struct member *member, struct place *place)
{
	if (member->place && member->place->state == PLACE_POOL && member->is_claiming &&
	    place && place->state == PLACE_OWN)
		add_heat(&policy->late, heat_at(member->heat, policy->now) *
			 (policy_is_hurried(policy) ? HURRY_GAIN : 1), policy->now, LATE_FADE_NS);
	leave(policy, member);
	enter(policy, member, place);
}

static struct place *smallest(const struct places *pools, const struct place *but)
{
	struct place *best = NULL;

	for (struct place *pool = TAILQ_FIRST(pools); pool; pool = TAILQ_NEXT(pool, in_tenant)) {
		if (pool != but && (!best || pool->nr_members < best->nr_members))
			best = pool;
	}
	return best;
}

static struct place *pool_for(struct policy *policy, struct tenant *tenant, const struct place *but)
{
	return smallest(&tenant->pools, but) ?: smallest(&policy->common_pools, but) ?:
	       policy_open(policy, PLACE_POOL, NULL);
}

void policy_move_to_pool(struct policy *policy, struct member *member)
{
	policy_move(policy, member, pool_for(policy, member->tenant, member->place));
}

/* It is about to run, so it gets a place of its own unless that would use up the stock. */
static struct place *place_for_newcomer(struct policy *policy, const struct member *member)
{
	struct tenant *tenant = member->tenant;
	struct place *place = NULL;

	if (member->pinned || policy->counts[PLACE_FREE] + policy->room > policy_stock(policy) / 2)
		place = policy_open(policy, PLACE_OWN, tenant);
	else if (TAILQ_EMPTY(&tenant->pools))
		place = policy_open(policy, tenant->nr_members > 1 ? PLACE_POOL : PLACE_OWN,
				    tenant);
	return place ?: pool_for(policy, tenant, NULL);
}

static void place_unplaced(struct policy *policy)
{
	struct member *member;

	while (policy->counts[PLACE_FREE] + policy->counts[PLACE_POOL] &&
	       (member = TAILQ_FIRST(&policy->unplaced))) {
		struct place *place = place_for_newcomer(policy, member);

		if (!place)
			return;
		policy_move(policy, member, place);
		check_claim(policy, member);
	}
}

void policy_give(struct policy *policy, struct place *place, enum place_state state)
{
	TAILQ_INIT(&place->members);
	list(policy, place, state, NULL);
	place_unplaced(policy);
}

void policy_take(struct policy *policy, struct place *place)
{
	while (place->nr_members)
		policy_move(policy, TAILQ_FIRST(&place->members), NULL);
	unlist(policy, place);
	place_unplaced(policy);
}

void policy_release(struct policy *policy, struct place *place)
{
	relist(policy, place, PLACE_FREE, NULL);
	place_unplaced(policy);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static void join_tenant(struct policy *policy, struct member *member, const char *name)
{
	struct tenant **found = tfind(&name, &policy->tenants, compare_names);
	struct tenant *tenant = found ? *found : xcalloc(1, sizeof(*tenant));

	if (!found) {
		tenant->name = xstrdup(name);
		TAILQ_INIT(&tenant->members);
		TAILQ_INIT(&tenant->pools);
		allocated(tsearch(tenant, &policy->tenants, compare_names));
	}
	TAILQ_INSERT_TAIL(&tenant->members, member, in_tenant);
	tenant->nr_members++;
	member->tenant = tenant;
}

void policy_add(struct policy *policy, struct member *member, const char *tenant,
		struct place *former)
{
	join_tenant(policy, member, tenant);
	policy->nr_members++;
	if (former)
		relist(policy, former, PLACE_OWN, member->tenant);
	enter(policy, member, former ?: place_for_newcomer(policy, member));
	check_claim(policy, member);
}

void policy_remove(struct policy *policy, struct member *member)
{
	struct tenant *tenant = member->tenant;

	leave(policy, member);
	drop_move(policy, member);
	policy_drop_claim(policy, member);
	policy->nr_members--;
	TAILQ_REMOVE(&tenant->members, member, in_tenant);
	if (--tenant->nr_members)
		return;
	tdelete(tenant, &policy->tenants, compare_names);
	free(tenant->name);
	free(tenant);
}

void policy_set_tenant(struct policy *policy, struct member *member, const char *tenant)
{
	struct place *place = member->place;
	bool is_own = place && place->state == PLACE_OWN;

	if (!strcmp(member->tenant->name, tenant))
		return;
	policy_remove(policy, member);
	policy_add(policy, member, tenant, is_own ? place : NULL);
}

void policy_pin(struct policy *policy, struct member *member, bool pinned)
{
	member->pinned = pinned;
	check_claim(policy, member);
}

void policy_warm(struct policy *policy, struct place *place, double joules, __u64 ns)
{
	double fades = (double)(ns ?: 1) / FADE_NS;

	add_heat(&policy->all, joules, policy->now, LATE_FADE_NS);
	/* As if it had been used evenly. */
	add_heat(&place->heat, joules * -expm1(-fades) / fades, policy->now, FADE_NS);
	if (place->state == PLACE_OWN)
		TAILQ_FIRST(&place->members)->heat = place->heat;
}

bool policy_is_stirring(const struct policy *policy, const struct place *pool)
{
	return heat_at(pool->heat, policy->now) >
	       heat_faded(pool->alarm, policy->now, ALARM_FADE_NS) + BUSY_HEAT;
}

void policy_share(struct policy *policy, struct member *member, double part)
{
	member->heat.joules = part * heat_at(member->place->heat, policy->now);
	member->heat.at = policy->now;
	check_claim(policy, member);
}

void policy_dealt(struct policy *policy, struct place *pool, __u64 ns)
{
	struct member *member;
	double heat = 0, alarm;

	/* What those who have left used in their last moments would hide the next who wakes. */
	TAILQ_FOREACH(member, &pool->members, in_place)
		heat += heat_at(member->heat, policy->now);
	pool->heat = (struct heat){ fmin(heat, heat_at(pool->heat, policy->now)), policy->now };
	alarm = ALARM_FACTOR * pool->heat.joules;
	/* Otherwise it goes on stirring, and is dealt once more. */
	if (ns <= SHARP_DEAL_NS || !policy_is_stirring(policy, pool))
		pool->alarm = (struct heat){ alarm, policy->now };
}

bool policy_is_hurried(const struct policy *policy)
{
	return heat_faded(policy->late, policy->now, LATE_FADE_NS) >
	       LATE_PART * heat_faded(policy->all, policy->now, LATE_FADE_NS) + LATE_JOULES;
}

struct member *policy_next_move(struct policy *policy)
{
	struct member *member = TAILQ_FIRST(&policy->moves);

	if (member)
		drop_move(policy, member);
	return member;
}
