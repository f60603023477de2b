/* SPDX-License-Identifier: MIT */
/* The clocks of the hardware's aggregators, which show whether late counts have arrived. */
#ifndef LIBAET_AGGREGATORS_H
#define LIBAET_AGGREGATORS_H

#include "error.h"

struct aggregators {
	struct aet_regions *regions;
	struct aggregator {
		double clock;	/* when we last read it, in seconds */
		bool stale;	/* it had not moved, though it had time to */
	} *all;			/* one for each region */
};

/* @aggregators starts as zeros, and is to be closed even if this fails. */
int aggregators_open(struct aggregators *aggregators);
void aggregators_close(struct aggregators *aggregators);
/* Wait until each has what the cores have counted so far. See aet_meter_settle(). */
void aggregators_await(struct aggregators *aggregators, bool vacated);
/* Read their clocks without waiting. */
void aggregators_check(struct aggregators *aggregators, __u64 since_last_ns);
/* Whether the last wait or check found that one of that package has stopped. */
bool aggregators_are_stale(const struct aggregators *aggregators, int package);

#endif
