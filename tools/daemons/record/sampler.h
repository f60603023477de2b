/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the machine's counters into entries for the history. */
#ifndef AET_RECORD_SAMPLER_H
#define AET_RECORD_SAMPLER_H

#include "lib/history/history.h"

struct sampler {
	struct mark mark;
	bool orderly;		/* the mark is the last of a recorder that was told to stop */
	struct known *known;	/* the followed groups' workloads, by id */
	size_t nr_known;
};

/* All since the mark, which moves on. A failure is libaet's. */
int sampler_take(struct sampler *sampler, const struct aet *aet, struct entry *entry);
void free_sampler(struct sampler *sampler);
void free_entry(struct entry *entry);

#endif
