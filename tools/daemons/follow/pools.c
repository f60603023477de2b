// SPDX-License-Identifier: GPL-2.0-only
#include "cgroups.h"
#include "groups.h"
#include "lib/energy/share.h"
#include "pools.h"
#include "roster.h"

/* CPU times that are read so soon after a snapshot go with its counts. */
#define PROMPT_NS (20 * NSEC_PER_MSEC)

void pool_join(struct follower *follower, struct seat *seat)
{
	cgroups_read_time(follower, seat->workload);
	seat->workload->nr_pooled++;
	seat->dealt = seat->workload->time;
}

static struct claim *add_claim(struct follower *follower, struct seat *seat)
{
	struct followed *workload = seat->workload;
	struct group *pool = seat->group;
	struct claim *claim = append(&pool->claims, &pool->nr_claims, sizeof(*claim));

	cgroups_read_time(follower, workload);
	*claim = (struct claim){ workload, {
		workload->time.ns - seat->dealt.ns, workload->time.misses - seat->dealt.misses
	} };
	seat->dealt = workload->time;
	workload->users++;
	return claim;
}

static void drop_claims(struct group *pool, size_t kept)
{
	while (pool->nr_claims > kept)
		pool->claims[--pool->nr_claims].workload->users--;
	if (kept)
		return;
	free(pool->claims);
	pool->claims = NULL;
}

void pool_leave(struct follower *follower, struct seat *seat)
{
	struct claim *claim = add_claim(follower, seat);
	bool is_paid_up = TAILQ_EMPTY(&seat->workload->cgroups) &&
			  seat->workload->stage_since < seat->group->dealt;

	/* One that is running goes on doing so until its last thread has been moved. */
	claim->was_running = !is_paid_up && heat_at(seat->member.heat, now()) >= BUSY_HEAT;
	if (!claim->time.ns && !claim->time.misses && !claim->was_running)
		drop_claims(seat->group, seat->group->nr_claims - 1);
	seat->workload->nr_pooled--;
}

static __u64 energy_of(const struct follower *follower, const struct group *pool)
{
	__u64 sum = 0;

	for (size_t p = 0; p < follower->tally.head.nr_packages; p++)
		sum += pool->counts[p].value -
		       MIN(pool->counts[p].value, pool->entry.credited[p].value);
	return sum;
}

bool pool_has_energy(const struct follower *follower, const struct group *pool)
{
	return energy_of(follower, pool);
}

/* The CPU time that this much energy stands for, by all that we have seen of this machine. */
static __u64 usual_time(const struct follower *follower, __u64 energy)
{
	__u64 ns;

	if (!follower->counted || !cgroup_cpu_time(follower, "/", &ns))
		return 0;
	return (double)energy / follower->counted * (ns - MIN(ns, follower->first_cpu_ns));
}

/*
 * A cgroup takes its CPU time with it when it is removed. So those whose time could not be read
 * have what the others' does not account for, and nobody can leave the others their bill.
 * Only if there are none such does it go to those who left as they ran.
 */
static __u64 weigh(const struct follower *follower, const struct group *pool, __u64 *weights)
{
	__u64 sum = 0, usual, ahead, rest;
	size_t nr_gone = 0, nr_running = 0, nr_unsure;

	for (size_t i = 0; i < pool->nr_claims; i++) {
		weights[i] = pool->claims[i].time.ns;
		sum += weights[i];
		nr_gone += !!pool->claims[i].time.misses;
		nr_running += pool->claims[i].was_running;
	}
	nr_unsure = nr_gone ?: nr_running;
	if (!nr_unsure)
		return sum;
	usual = usual_time(follower, energy_of(follower, pool));
	/* So much of the others' time may be newer than the snapshot, and account for nothing. */
	ahead = MIN(sum, now() - pool->read);
	rest = MAX(usual - MIN(usual, sum), ahead) / nr_unsure + 1;
	for (size_t i = 0; i < pool->nr_claims; i++) {
		if (nr_gone ? pool->claims[i].time.misses : pool->claims[i].was_running)
			weights[i] += rest;
	}
	return sum + rest * nr_unsure;
}

static void credit_claims(struct follower *follower, struct group *pool, const __u64 *weights)
{
	__u64 *parts __free(malloc) = xcalloc(pool->nr_claims, sizeof(*parts));

	for (size_t p = 0; p < follower->tally.head.nr_packages; p++) {
		struct aet_count step = group_take_step(follower, pool, p);

		apportion(step.value, weights, parts, pool->nr_claims);
		for (size_t i = 0; i < pool->nr_claims; i++) {
			step.value = parts[i];
			if (weights[i])
				roster_credit(follower, pool->claims[i].workload, p, step, true);
		}
		pool->entry.old_flags |= step.flags & AET_DATA_LOSS;
	}
}

/*
 * If we were held up after the snapshot, the claims have CPU time whose energy is still to come.
 * So each keeps its part of the time that the @energy does not account for.
 */
static void keep_early_claims(const struct follower *follower, struct group *pool, __u64 energy)
{
	__u64 lag = now() - pool->read, sum = 0, usual;
	size_t kept = 0;

	for (size_t i = 0; i < pool->nr_claims; i++)
		sum += pool->claims[i].time.ns;
	usual = lag > PROMPT_NS && !TAILQ_EMPTY(&pool->seats) ? usual_time(follower, energy) : sum;
	for (size_t i = 0; usual < sum && i < pool->nr_claims; i++) {
		struct claim claim = pool->claims[i];

		claim.time = (struct cpu_time){ MIN(claim.time.ns * (1 - 1.0 * usual / sum), lag) };
		if (!claim.time.ns)
			continue;
		pool->claims[i] = pool->claims[kept];
		pool->claims[kept++] = claim;
	}
	drop_claims(pool, kept);
}

void pool_deal(struct follower *follower, struct group *pool, bool last)
{
	struct policy *policy = &pool->control->policy;
	__u64 energy = energy_of(follower, pool), sum;
	size_t at = pool->nr_claims;
	struct seat *seat;

	__u64 *weights __free(malloc) = NULL;

	if (!energy) {
		if (last)
			drop_claims(pool, 0);
		pool->dealt = pool->read;
		return;
	}
	TAILQ_FOREACH(seat, &pool->seats, in_group)
		add_claim(follower, seat);
	weights = xcalloc(pool->nr_claims + 1, sizeof(*weights));
	sum = weigh(follower, pool, weights);
	if (sum)
		credit_claims(follower, pool, weights);
	else if (last)
		group_credit(follower, pool, follower->unfollowed);
	TAILQ_FOREACH(seat, &pool->seats, in_group) {
		if (sum && seat->member.place == &pool->place)
			policy_share(policy, &seat->member, (double)weights[at] / sum);
		at++;
	}
	keep_early_claims(follower, pool, energy);
	policy_dealt(policy, &pool->place, pool->read - MIN(pool->read, pool->dealt));
	pool->dealt = pool->read;
}
