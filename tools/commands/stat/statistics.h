/* SPDX-License-Identifier: GPL-2.0-only */
/* Means and differences with Student's 95% intervals. What cannot be known is NAN. */
#ifndef AET_STAT_STATISTICS_H
#define AET_STAT_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

/* In percent. Two runs of one program differ by this much for reasons that repeat. */
#define LEAST_DIFFERENCE 1.0

struct estimate {
	long double mean;
	long double deviation;	/* of the sample */
	long double low, high;	/* the interval of the mean */
};

/* The t for which 95% of Student's distribution lies between -t and t. */
double student_t95(size_t degrees);

struct estimate estimate_mean(const long double *values, size_t count);
/*
 * How much more @second is than @first, in percent. The values are taken as pairs,
 * so a drift that both share does not widen the interval. It has no deviation.
 */
struct estimate estimate_change(const long double *first, const long double *second, size_t count);
/* Its interval leaves out zero, and it is at least LEAST_DIFFERENCE. */
bool change_is_significant(struct estimate change);

#endif
