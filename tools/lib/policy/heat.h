/* SPDX-License-Identifier: GPL-2.0-only */
/* Heat is energy, in joules, that fades with time. It measures how busy something has been. */
#ifndef AET_POLICY_HEAT_H
#define AET_POLICY_HEAT_H

#include <math.h>

#include "lib/base/base.h"

/* It falls to 1/e in this time, so a steady load's heat is its power in watts. */
#define FADE_NS		NSEC_PER_SEC
/* About a hundredth of a busy core. What is cooler is asleep. */
#define BUSY_HEAT	0.01

struct heat {
	double joules;
	__u64 at;	/* in nanoseconds */
};

static inline double heat_faded(struct heat heat, __u64 now, __u64 fade_ns)
{
	return heat.joules * exp(-(double)(now - heat.at) / fade_ns);
}

static inline double heat_at(struct heat heat, __u64 now)
{
	return heat_faded(heat, now, FADE_NS);
}

#endif
