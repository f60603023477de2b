// SPDX-License-Identifier: GPL-2.0-only
/*
 * The policy, under a model of the daemon and of a machine with 1,920 RMIDs. Every load is drawn
 * from a seed, and each workload has a power of its own for each second of CPU time.
 */
#include "lib/policy/balance.h"
#include "unit.h"

#define NR_PLACES	1824
#define STEP_NS		(50 * NSEC_PER_MSEC)
#define WATCH_STEPS	16
#define DRAIN_STEPS	2
#define STEPS_A_SECOND	20

struct job {
	struct member member;
	bool lives;
	int tenant;
	double load, watts;	/* CPUs that it keeps busy, and the power of each */
	int since;		/* the step at which its load last changed */
	struct slot *slot;
	double cpu;		/* in its pool, and not yet dealt */
	double used, billed;
};

struct slot {
	struct place place;
	double fresh, undealt;
	int left, dealt;
};

struct model {
	struct policy policy;
	struct slot *slots;
	struct job *jobs;
	size_t nr_slots, nr_jobs;
	int step, reviewed;
	double all, estimated;
	unsigned short seed[3];
};

static struct model *new_model(size_t nr_slots, size_t nr_jobs, int seed)
{
	struct model *model = xcalloc(1, sizeof(*model));

	*model = (struct model){
		.slots = xcalloc(nr_slots, sizeof(struct slot)), .nr_slots = nr_slots,
		.jobs = xcalloc(nr_jobs, sizeof(struct job)), .nr_jobs = nr_jobs,
		.seed = { 1, seed, 3 },
	};
	policy_init(&model->policy);
	for (size_t i = 0; i < nr_slots; i++)
		policy_give(&model->policy, &model->slots[i].place, PLACE_FREE);
	return model;
}

static size_t draw(struct model *model, size_t below)
{
	return erand48(model->seed) * below;
}

static void deal(struct model *model, struct slot *pool)
{
	struct member *member;
	double cpu = 0;

	for (member = TAILQ_FIRST(&pool->place.members); member;
	     member = TAILQ_NEXT(member, in_place))
		cpu += ((struct job *)member)->cpu;
	for (member = TAILQ_FIRST(&pool->place.members); cpu && member;
	     member = TAILQ_NEXT(member, in_place)) {
		struct job *job = (struct job *)member;

		job->billed += pool->undealt * job->cpu / cpu;
		policy_share(&model->policy, member, job->cpu / cpu);
		job->cpu = 0;
	}
	pool->undealt = 0;
	policy_dealt(&model->policy, &pool->place, (model->step - pool->dealt) * STEP_NS);
	pool->dealt = model->step;
}

static void move_all(struct model *model)
{
	struct member *member;

	while ((member = policy_next_move(&model->policy))) {
		struct job *job = (struct job *)member;

		if (job->slot)
			job->slot->left = model->step;
		job->slot = (struct slot *)member->place;
	}
}

static void start(struct model *model, struct job *job, int tenant)
{
	char name[16];

	sprintf(name, "%d", tenant);
	job->member = (struct member){};
	job->lives = true;
	job->tenant = tenant;
	job->watts = 2 + draw(model, 5);
	job->slot = NULL;
	policy_add(&model->policy, &job->member, name, NULL);
	move_all(model);
}

static void end(struct model *model, struct job *job)
{
	if (job->slot && job->cpu)
		deal(model, job->slot);
	if (job->slot)
		job->slot->left = model->step;
	policy_remove(&model->policy, &job->member);
	job->lives = false;
	job->load = 0;
}

static void set_load(struct model *model, struct job *job, double load)
{
	job->since = job->load && load ? job->since : model->step;
	job->load = load;
}

static void check_books(const struct model *model)
{
	const struct policy *policy = &model->policy;
	size_t counts[NR_PLACE_STATES] = {}, members = 0;

	for (size_t i = 0; i < model->nr_slots; i++) {
		const struct place *place = &model->slots[i].place;
		const struct member *member;
		size_t count = 0;

		for (member = TAILQ_FIRST(&place->members); member;
		     member = TAILQ_NEXT(member, in_place), count++) {
			if (member->place != place ||
			    (place->tenant && member->tenant != place->tenant))
				fail_msg("a member is in another's place");
		}
		if (count != place->nr_members || (place->state == PLACE_OWN && count != 1) ||
		    !count != (place->state == PLACE_FREE || place->state == PLACE_DRAINING))
			fail_msg("a place in state %d has %zu members", place->state, count);
		counts[place->state]++;
		members += count;
	}
	assert_memory_equal(counts, policy->counts, sizeof(counts));
	assert_int_equal(members, policy->nr_members);
}

static void review(struct model *model)
{
	struct policy *policy = &model->policy;
	struct slot *const last = model->slots + model->nr_slots;

	for (struct slot *slot = model->slots; slot < last; slot++) {
		if (slot->fresh)
			policy_warm(policy, &slot->place, slot->fresh,
				    (model->step - model->reviewed) * STEP_NS);
		slot->fresh = 0;
		if (slot->place.state == PLACE_DRAINING && model->step >= slot->left + DRAIN_STEPS)
			policy_release(policy, &slot->place);
		if (slot->undealt && policy_is_stirring(policy, &slot->place))
			deal(model, slot);
	}
	policy_balance(policy);
	/* The daemon keeps a claim for one that leaves a pool, which comes to the same. */
	for (struct member *member = TAILQ_FIRST(&policy->moves); member;
	     member = TAILQ_NEXT(member, in_moves)) {
		struct slot *pool = ((struct job *)member)->slot;
		double cpu = 0;

		for (size_t i = 0; pool && pool->undealt && i < model->nr_jobs; i++)
			cpu += model->jobs[i].slot == pool ? model->jobs[i].cpu : 0;
		for (size_t i = 0; cpu && i < model->nr_jobs; i++) {
			struct job *job = &model->jobs[i];

			if (job->slot != pool)
				continue;
			job->billed += pool->undealt * job->cpu / cpu;
			job->cpu = 0;
		}
		if (cpu)
			pool->undealt = 0;
	}
	move_all(model);
	model->reviewed = model->step;
	check_books(model);
}

static void run(struct model *model, int steps)
{
	const struct policy *policy = &model->policy;

	while (steps--) {
		bool is_short = !TAILQ_EMPTY(&policy->claims) ||
				policy->counts[PLACE_FREE] < policy_stock(policy);

		for (struct job *job = model->jobs; job < model->jobs + model->nr_jobs; job++) {
			double cpu = job->load / STEPS_A_SECOND, joules = cpu * job->watts;

			if (!cpu)
				continue;
			job->used += joules;
			job->slot->fresh += joules;
			model->all += joules;
			if (job->slot->place.state == PLACE_OWN) {
				job->billed += joules;
				continue;
			}
			job->cpu += cpu;
			job->slot->undealt += joules;
			model->estimated += joules;
		}
		model->policy.now = ++model->step * STEP_NS;
		if (model->step >= model->reviewed + WATCH_STEPS || policy_is_hurried(policy) ||
		    (is_short && policy->counts[PLACE_DRAINING]))
			review(model);
	}
}

static void settle(struct model *model)
{
	for (size_t i = 0; i < model->nr_slots; i++) {
		if (model->slots[i].undealt)
			deal(model, &model->slots[i]);
	}
}

static void start_counting(struct model *model)
{
	settle(model);
	model->all = 0;
	model->estimated = 0;
	for (size_t i = 0; i < model->nr_jobs; i++) {
		model->jobs[i].used = 0;
		model->jobs[i].billed = 0;
	}
}

/* The largest error of any tenant's total, as a part of it. */
static double worst_error(struct model *model, int nr_tenants)
{
	double (*sums)[2] __free(malloc) = xcalloc(nr_tenants, sizeof(*sums));
	double worst = 0, billed = 0;

	settle(model);
	for (struct job *job = model->jobs; job < model->jobs + model->nr_jobs; job++) {
		assert_true(job->billed > 0 || !job->used);
		sums[job->tenant][0] += job->used;
		sums[job->tenant][1] += job->billed;
		billed += job->billed;
	}
	assert_near(billed, model->all, model->all / 1e9);
	for (int i = 0; i < nr_tenants; i++)
		worst = fmax(worst, sums[i][0] ? fabs(sums[i][1] / sums[i][0] - 1) : 0);
	return worst;
}

/* Those that have been busy for a second. */
static size_t count_busy_in_pools(const struct model *model, bool only_common)
{
	size_t count = 0;

	for (const struct job *job = model->jobs; job < model->jobs + model->nr_jobs; job++)
		count += job->load > 0.02 && model->step - job->since > STEPS_A_SECOND &&
			 job->member.place->state == PLACE_POOL &&
			 !(only_common && job->member.place->tenant);
	return count;
}

static void free_model(struct model **model)
{
	for (size_t i = 0; i < (*model)->nr_jobs; i++) {
		if ((*model)->jobs[i].lives)
			policy_remove(&(*model)->policy, &(*model)->jobs[i].member);
	}
	assert_null((*model)->policy.tenants);
	assert_int_equal((*model)->policy.nr_housed + (*model)->policy.nr_lodging +
			 (*model)->policy.nr_extra_pools, 0);
	free((*model)->slots);
	free((*model)->jobs);
	free(*model);
}

/* @count of the first @among are at work from now on. With a @tail, the Nth has a load of 8 / N. */
static void shift(struct model *model, size_t among, size_t count, bool tail)
{
	for (size_t i = 0; i < among; i++)
		set_load(model, &model->jobs[i], 0);
	for (size_t i = 1; i <= count; i++)
		set_load(model, &model->jobs[draw(model, among)], tail ? 8.0 / i : 1);
}

static void pods_and_short_units_are_measured(void **state)
{
	enum { NAMESPACES = 400, CONTAINERS = 7500, STEADY = 8500, SHORT = 10 };
	struct model *model __free(model) = new_model(NR_PLACES, STEADY + SHORT, 1);

	for (int i = 0; i < STEADY; i++)
		start(model, &model->jobs[i], i < CONTAINERS ? i / 3 % NAMESPACES : NAMESPACES);
	run(model, 10 * STEPS_A_SECOND);
	for (int turn = 0; turn < 6; turn++) {
		if (turn == 1)
			start_counting(model);
		shift(model, STEADY, 300, true);
		for (int step = 0; step < 3 * STEPS_A_SECOND; step++) {
			for (int i = STEADY; i < STEADY + SHORT; i++) {
				start(model, &model->jobs[i], NAMESPACES);
				set_load(model, &model->jobs[i], 0.1);
			}
			run(model, 1);
			for (int i = STEADY; i < STEADY + SHORT; i++)
				end(model, &model->jobs[i]);
			assert_int_equal(turn ? count_busy_in_pools(model, false) : 0, 0);
		}
	}
	assert_near(worst_error(model, NAMESPACES + 1), 0, 0.01);
	assert_near(model->estimated / model->all, 0, 0.02);
}

static void users_are_exact_though_all_their_jobs_work(void **state)
{
	enum { USERS = 300, JOBS = 5760 };
	struct model *model __free(model) = new_model(NR_PLACES, JOBS, 2);

	for (int i = 0; i < JOBS; i++)
		start(model, &model->jobs[i], i % USERS);
	run(model, 10 * STEPS_A_SECOND);
	for (int turn = 0; turn < 6; turn++) {
		shift(model, JOBS, JOBS, false);
		run(model, 2 * STEPS_A_SECOND);
		assert_int_equal(count_busy_in_pools(model, true), 0);
	}
	assert_near(worst_error(model, USERS), 0, 0.01);
}

static void more_tenants_than_places_take_turns(void **state)
{
	enum { TENANTS = 10000 };
	struct model *model __free(model) = new_model(NR_PLACES, TENANTS, 3);

	for (int i = 0; i < TENANTS; i++)
		start(model, &model->jobs[i], i);
	run(model, 10 * STEPS_A_SECOND);
	for (int turn = 0; turn < 8; turn++) {
		if (turn == 1)
			start_counting(model);
		shift(model, TENANTS, 500, false);
		run(model, 3 * STEPS_A_SECOND);
		assert_int_equal(count_busy_in_pools(model, false), 0);
	}
	worst_error(model, TENANTS);
	assert_near(model->estimated / model->all, 0, 0.05);
}

/* Half of the others are busy, and the rest work now and then. */
static void no_number_of_workloads_costs_another_tenant_its_place(void **state)
{
	enum { OTHERS = 800, JOBS = 8000 };
	struct model *model __free(model) = new_model(NR_PLACES, JOBS, 4);

	for (int i = 0; i < OTHERS; i++) {
		start(model, &model->jobs[i], i);
		set_load(model, &model->jobs[i], i % 2 * 0.05);
	}
	for (int i = OTHERS; i < JOBS; i++) {
		start(model, &model->jobs[i], OTHERS);
		set_load(model, &model->jobs[i], 1);
		if (i % 200)
			continue;
		set_load(model, &model->jobs[2 * draw(model, OTHERS / 2)], draw(model, 2));
		run(model, 5);
		for (int other = 0; other < OTHERS; other++)
			assert_int_equal(model->jobs[other].member.place->state, PLACE_OWN);
	}
	assert_near(worst_error(model, OTHERS + 1), 0, 0.000001);
}

static void act_at_random(struct model *model, int nr_tenants)
{
	struct job *job = &model->jobs[draw(model, model->nr_jobs)];
	struct slot *slot = &model->slots[draw(model, model->nr_slots)];
	size_t action = draw(model, 20);
	char name[16];

	if (!job->lives) {
		start(model, job, draw(model, nr_tenants));
	} else if (action < 3) {
		end(model, job);
	} else if (action < 5) {
		sprintf(name, "%zu", draw(model, nr_tenants));
		policy_set_tenant(&model->policy, &job->member, name);
	} else if (action < 7) {
		policy_pin(&model->policy, &job->member, !draw(model, 8));
	} else if (action < 8) {
		policy_take(&model->policy, &slot->place);
		policy_give(&model->policy, &slot->place, PLACE_FREE);
	} else {
		set_load(model, job, draw(model, 2) * erand48(model->seed));
	}
	move_all(model);
}

static void everyone_has_a_place_whatever_happens(void **state)
{
	for (int seed = 1; seed <= 60; seed++) {
		struct model *model __free(model) = new_model(seed, 4 * seed + 3, seed);

		for (int round = 0; round < 300; round++) {
			act_at_random(model, 1 + seed * (seed % 4));
			/* Only a place that drains can keep anyone waiting. */
			for (int wait = 0; !TAILQ_EMPTY(&model->policy.unplaced); wait++) {
				assert_in_range(wait, 0, DRAIN_STEPS);
				model->step++;
				for (size_t i = 0; i < model->nr_slots; i++) {
					if (model->slots[i].place.state == PLACE_DRAINING)
						policy_release(&model->policy,
							       &model->slots[i].place);
				}
				move_all(model);
			}
			run(model, draw(model, 4));
		}
	}
}

UNIT_TESTS(cmocka_unit_test(pods_and_short_units_are_measured),
	   cmocka_unit_test(users_are_exact_though_all_their_jobs_work),
	   cmocka_unit_test(more_tenants_than_places_take_turns),
	   cmocka_unit_test(no_number_of_workloads_costs_another_tenant_its_place),
	   cmocka_unit_test(everyone_has_a_place_whatever_happens));
