// SPDX-License-Identifier: GPL-2.0-only
/* Steps between made-up marks, against the totals that they must add up to. */
#include <stdio.h>

#include "lib/energy/step.h"
#include "unit.h"

#define GROUPS		6
#define DIES		2
#define RANGE		(100000 * MICRO)
#define STEP_NS		(10 * NSEC_PER_SEC)

struct machine {
	__u64 cores[GROUPS], bytes[GROUPS];	/* group 0 holds those that are no longer listed */
	bool listed[GROUPS];
	__u64 dies[DIES], dram, ticks, uptime;
};

static void advance(struct machine *machine)
{
	__u64 core = 0;

	for (int id = 1; id < GROUPS; id++) {
		__u64 used = machine->listed[id] && lrand48() % 3 ? lrand48() % (100 << 18) : 0;

		machine->cores[id] += used;
		machine->bytes[id] += used ? lrand48() : 0;
		core += (used * MICRO >> 18) + 1;
		if (id > 1 && machine->listed[id] && !(lrand48() % 40)) {
			machine->cores[0] += machine->cores[id];
			machine->listed[id] = false;
		}
	}
	for (int die = 0; die < DIES; die++)
		machine->dies[die] += core / DIES + 1 + lrand48() % (3000 * MICRO / 2);
	machine->dram += lrand48();
	machine->ticks += lrand48() % 1001;
	machine->uptime += STEP_NS;
}

static struct aet_snapshot *snapshot_of(const struct machine *machine, bool available)
{
	char text[4096], *end = stpcpy(text, HEAD(1));

	for (int id = 0; id < GROUPS; id++) {
		if (!machine->listed[id])
			continue;
		end += sprintf(end, "%d - %s - 1 - 0 - /%d ", id, id ? "control" : "removed", id);
		end += available ? sprintf(end, "%llu\n", machine->cores[id]) : sprintf(end, "-\n");
	}
	return parse(text);
}

static struct mark mark_of(const struct machine *machine, int dies)
{
	struct mark mark = {
		"boot", "e", machine->uptime, machine->uptime + 2, lrand48() % 2
	};

	for (int die = 0; die < dies; die++)
		mark_add(&mark, (struct counter){
			COUNTER_PACKAGE, 0, die, { .value = machine->dies[die] % RANGE }, RANGE
		});
	mark_add(&mark, (struct counter){
		COUNTER_DRAM, 0, 0, { .value = machine->dram % RANGE }, RANGE
	});
	mark_add(&mark, (struct counter){
		COUNTER_BUSY_TIME, 0, 0, { .value = machine->ticks }, 0
	});
	for (int id = 1; id < GROUPS; id++) {
		if (lrand48() % 4)
			mark_add(&mark, (struct counter){
				COUNTER_TRAFFIC, 0, id, { .value = machine->bytes[id] }, 0
			});
	}
	return mark;
}

/* Returns whether every package's zone counted. */
static bool add_step(struct energy *sum, struct mark *mark, const struct machine *machine, int dies,
		     bool available)
{
	struct accounts accounts __free(accounts) = accounts_of(snapshot_of(machine, available));
	struct mark after = mark_of(machine, dies);
	struct step step __free(step) = step_between(mark, &after, &accounts);

	energy_add(sum, step.idle);
	for (size_t i = 0; i < accounts.count; i++) {
		/* A negative one would be vast. */
		assert_true(energy_total(step.rows[i].energy) < RANGE);
		energy_add(sum, step.rows[i].energy);
	}
	free_mark(mark);
	*mark = after;
	return step.has_packages;
}

static struct machine new_machine(void)
{
	struct machine machine = {};

	memset(machine.listed, true, sizeof(machine.listed));
	return machine;
}

static void rows_add_up_to_rapl_through_wraps_dies_and_outages(void **state)
{
	for (int round = 0; round < 20; round++) {
		struct machine machine = new_machine();
		struct mark mark __free(mark) = {};
		struct energy sum = {};

		add_step(&sum, &mark, &machine, DIES, true);
		for (int i = 0; i < 300; i++) {
			advance(&machine);
			assert_true(add_step(&sum, &mark, &machine, DIES, i > 280 || i % 30 < 15));
		}
		assert_true(machine.dies[0] > RANGE);
		assert_int_equal(sum.core + sum.package, machine.dies[0] + machine.dies[1]);
		assert_int_equal(sum.dram, machine.dram);
		for (int id = 1; id < GROUPS; id++)
			machine.cores[0] += machine.listed[id] ? machine.cores[id] : 0;
		assert_near(sum.core, ldexpl(machine.cores[0], -18) * MICRO, 2 * GROUPS);
	}
}

static void a_package_that_gains_or_loses_a_die_has_no_share(void **state)
{
	struct machine machine = new_machine();
	struct mark mark __free(mark) = {};
	struct energy sum = {};

	add_step(&sum, &mark, &machine, 2, true);
	for (int dies = 1; dies <= 2; dies++) {
		advance(&machine);
		assert_false(add_step(&sum, &mark, &machine, dies, true));
	}
	assert_int_equal(sum.package, 0);
	advance(&machine);
	assert_true(add_step(&sum, &mark, &machine, 2, true));
}

static void a_wrap_that_is_in_doubt_counts_nothing(void **state)
{
	struct machine machine = new_machine();
	struct mark mark __free(mark) = {};
	struct energy sum = {};

	advance(&machine);
	add_step(&sum, &mark, &machine, DIES, true);
	/* It has started again from zero. */
	machine.dies[0] = 0;
	assert_false(add_step(&sum, &mark, &machine, DIES, true));
	/* It could have wrapped unseen. */
	machine.uptime += 10 * STEP_NS;
	assert_false(add_step(&sum, &mark, &machine, DIES, true));
}

static void an_epoch_that_comes_back_is_not_counted_again(void **state)
{
	struct machine machine = new_machine();
	struct mark mark __free(mark) = {};
	struct energy first = {}, again = {};

	advance(&machine);
	add_step(&first, &mark, &machine, DIES, true);
	assert_true(first.core > 0);
	*mark.epoch = 'x';
	add_step(&again, &mark, &machine, DIES, true);
	assert_int_equal(again.core, 0);
}

/* Its counts start anywhere, and can fall and come back. */
static void linuxs_own_driver_is_counted_from_the_first_sample(void **state)
{
	static const __u64 joules[] = { 500, 501, 0, 503 }, steps[] = { 0, 1, 0, 2 };
	struct machine machine = new_machine();
	struct mark mark __free(mark) = {};

	for (size_t i = 0; i < ARRAY_SIZE(joules); i++) {
		struct accounts accounts __free(accounts) = {};
		struct mark after = mark_of(&machine, 0);
		struct step step __free(step) = {};

		machine.cores[2] = joules[i] << 18;
		accounts = accounts_of(snapshot_of(&machine, true));
		accounts.snapshot->totals = false;
		step = step_between(&mark, &after, &accounts);
		assert_int_equal(step.rows[2].energy.core, steps[i] * MICRO);
		free_mark(&mark);
		mark = after;
	}
}

/* Ten seconds, half of them busy, in which group 2's cores use 100 J and the rest 200 J. */
static void advance_evenly(struct machine *machine)
{
	machine->cores[2] += 100 << 18;
	machine->dies[0] += 300 * MICRO;
	machine->ticks += 500;
	machine->uptime += STEP_NS;
}

/* Group 2's share of the package. */
static __u64 share_in_step(struct mark *mark, struct mark after, const struct machine *machine,
			   bool available, bool *whole)
{
	struct accounts accounts __free(accounts) = accounts_of(snapshot_of(machine, available));
	struct step step __free(step) = step_between(mark, &after, &accounts);

	free_mark(mark);
	*mark = after;
	*whole = step.has_cores && step.has_packages;
	return step.rows[2].energy.package;
}

static void an_outage_delays_shares_and_changes_none(void **state)
{
	static const int joules[] = { 100, 0, 0, 0, 400, 100, 100 };
	struct machine machine = new_machine();
	struct mark mark __free(mark) = {};
	bool whole;

	share_in_step(&mark, mark_of(&machine, 1), &machine, true, &whole);
	for (size_t i = 0; i < ARRAY_SIZE(joules); i++) {
		advance_evenly(&machine);
		assert_int_equal(share_in_step(&mark, mark_of(&machine, 1), &machine, joules[i],
					       &whole), joules[i] * MICRO);
		assert_int_equal(whole, joules[i] == 100);
	}
}

static void a_zone_that_stands_still_under_busy_cores_has_not_counted(void **state)
{
	struct machine machine = new_machine();
	struct mark mark __free(mark) = {};
	bool whole;

	share_in_step(&mark, mark_of(&machine, 1), &machine, true, &whole);
	advance_evenly(&machine);
	machine.dies[0] = 0;
	share_in_step(&mark, mark_of(&machine, 1), &machine, true, &whole);
	assert_false(whole);
	advance_evenly(&machine);
	assert_int_equal(share_in_step(&mark, mark_of(&machine, 1), &machine, true, &whole),
			 100 * MICRO);
}

UNIT_TESTS(cmocka_unit_test(rows_add_up_to_rapl_through_wraps_dies_and_outages),
	   cmocka_unit_test(a_package_that_gains_or_loses_a_die_has_no_share),
	   cmocka_unit_test(an_outage_delays_shares_and_changes_none),
	   cmocka_unit_test(a_zone_that_stands_still_under_busy_cores_has_not_counted),
	   cmocka_unit_test(a_wrap_that_is_in_doubt_counts_nothing),
	   cmocka_unit_test(an_epoch_that_comes_back_is_not_counted_again),
	   cmocka_unit_test(linuxs_own_driver_is_counted_from_the_first_sample));
