// SPDX-License-Identifier: GPL-2.0-only
#include "commands/stat/statistics.h"
#include "unit.h"

#define ROUNDING (1 / 1e12)

#define TRIALS	2000
#define RUNS	8

static void t_agrees_with_printed_tables(void **state)
{
	static const double table[][2] = {
		{ 1, 12.706 }, { 2, 4.303 }, { 3, 3.182 }, { 4, 2.776 }, { 9, 2.262 },
		{ 19, 2.093 }, { 30, 2.042 }, { 120, 1.980 }, { 9999, 1.960 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(table); i++)
		assert_near(student_t95(table[i][0]), table[i][1], 0.0005);
}

static void mean_deviation_and_interval(void **state)
{
	long double values[] = { 2, 4, 4, 4, 5, 5, 7, 9 };
	struct estimate estimate = estimate_mean(values, 8);

	assert_near(estimate.mean, 5, 0);
	assert_near(estimate.deviation, sqrt(32.0 / 7), ROUNDING);
	assert_near(estimate.high, 5 + 2.3646 * sqrt(32.0 / 7 / 8), 0.0001);
	assert_near(estimate.low, 10 - estimate.high, ROUNDING);
}

static void too_little_is_unknown(void **state)
{
	long double largest = UINT64_MAX, zeros[2] = {}, gap[] = { 1, NAN };

	assert_true(estimate_mean(&largest, 1).mean == largest);
	assert_true(isnan(estimate_mean(&largest, 1).low));
	assert_true(isnan(estimate_mean(NULL, 0).mean));
	assert_true(isnan(estimate_mean(gap, 2).mean));
	assert_true(isnan(estimate_change(zeros, zeros, 2).low));
	assert_false(change_is_significant(estimate_change(gap, gap, 2)));
}

static void shared_drift_hides_no_difference(void **state)
{
	long double old[] = { 10, 20, 30, 40 }, new[] = { 11, 22.1, 32.9, 44 };
	struct estimate change = estimate_change(old, new, 4);

	assert_near(change.mean, 10, ROUNDING);
	assert_near(change.low, 9.5, 0.1);
	assert_true(change_is_significant(change));
	assert_near(estimate_change(new, old, 4).mean, -100.0 / 11, ROUNDING);
}

static void a_tiny_steady_difference_is_none(void **state)
{
	long double old[] = { 1000, 1000 }, new[] = { 1001, 1001 };

	assert_false(change_is_significant(estimate_change(old, new, 2)));
}

static double noisy(double mean)
{
	return mean * (1 + 0.05 * sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48()));
}

static void intervals_hold_the_truth_19_times_in_20(void **state)
{
	int means = 0, changes = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		long double old[RUNS], new[RUNS];
		struct estimate mean, change;

		for (int i = 0; i < RUNS; i++) {
			old[i] = noisy(10);
			new[i] = noisy(15);
		}
		mean = estimate_mean(old, RUNS);
		change = estimate_change(old, new, RUNS);
		means += mean.low < 10 && mean.high > 10;
		changes += change.low < 50 && change.high > 50;
	}
	assert_near(100.0 * means / TRIALS, 95, 1.5);
	assert_near(100.0 * changes / TRIALS, 95, 1.5);
}

UNIT_TESTS(cmocka_unit_test(t_agrees_with_printed_tables),
	   cmocka_unit_test(mean_deviation_and_interval),
	   cmocka_unit_test(too_little_is_unknown),
	   cmocka_unit_test(shared_drift_hides_no_difference),
	   cmocka_unit_test(a_tiny_steady_difference_is_none),
	   cmocka_unit_test(intervals_hold_the_truth_19_times_in_20));
