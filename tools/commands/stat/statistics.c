// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "statistics.h"

#define CONFIDENCE 0.95

/*
 * The share of Student's distribution within t of zero, where t is tan(@angle) times
 * the root of @degrees. For whole degrees that is a finite series in cos(@angle).
 */
static double central_share(double angle, size_t degrees)
{
	bool odd = degrees % 2;
	double cosine = cos(angle), term = odd ? cosine : 1, sum = 0;

	for (size_t power = odd; power + 2 <= degrees; power += 2) {
		sum += term;
		term *= cosine * cosine * (power + 1) / (power + 2);
	}
	return odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_t95(size_t degrees)
{
	double low = 0, high = M_PI_2;

	while (high - low > 1 / 1e12) {
		double middle = (low + high) / 2;

		if (central_share(middle, degrees) < CONFIDENCE)
			low = middle;
		else
			high = middle;
	}
	return tan(low) * sqrt(degrees);
}

static long double mean_of(const long double *values, size_t count)
{
	long double sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += values[i];
	return count ? sum / count : NAN;
}

static struct estimate around(long double mean, long double squares, size_t count)
{
	long double deviation, margin;

	if (count < 2)
		return (struct estimate){ mean, NAN, NAN, NAN };
	deviation = sqrtl(squares / (count - 1));
	margin = student_t95(count - 1) * deviation / sqrtl(count);
	return (struct estimate){ mean, deviation, mean - margin, mean + margin };
}

struct estimate estimate_mean(const long double *values, size_t count)
{
	long double mean = mean_of(values, count), squares = 0;

	for (size_t i = 0; i < count; i++)
		squares += (values[i] - mean) * (values[i] - mean);
	return around(mean, squares, count);
}

/* The ratio of the means. Its error comes from what that ratio leaves unexplained in each pair. */
struct estimate estimate_change(const long double *first, const long double *second, size_t count)
{
	long double base = mean_of(first, count), squares = 0;
	long double ratio = base > 0 ? mean_of(second, count) / base : NAN;
	struct estimate change;

	for (size_t i = 0; i < count; i++) {
		long double residue = 100 * (second[i] - ratio * first[i]) / base;

		squares += residue * residue;
	}
	change = around(100 * (ratio - 1), squares, count);
	change.deviation = NAN;
	return change;
}

bool change_is_significant(struct estimate change)
{
	return (change.low > 0 || change.high < 0) && fabsl(change.mean) >= LEAST_DIFFERENCE;
}
