/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the machine's counters into entries for the history. */
#ifndef AET_RECORD_SAMPLER_H
#define AET_RECORD_SAMPLER_H

#include "lib/history/entry.h"
#include "lib/history/position.h"
#include "lib/workload/accounts.h"

struct sampler {
	struct position position;
	struct accounts accounts;	/* of the last sample */
	struct known *known;		/* one for each of those */
	size_t nr_known;
	struct entrant *idle;
};

/* All since the position, which moves on. A failure is accounts_read()'s. */
int sampler_take(struct sampler *sampler, const struct aet *aet, struct entry *entry);
void free_sampler(struct sampler *sampler);

#endif
