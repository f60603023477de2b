/* SPDX-License-Identifier: GPL-2.0-only */
/* What was used from one mark to the next. Each joule is in one step, or in none. */
#ifndef AET_ENERGY_STEP_H
#define AET_ENERGY_STEP_H

#include "energy.h"
#include "lib/workload/accounts.h"
#include "mark.h"

/* No RAPL counter wraps twice in this time, and a removed group stays listed far longer. */
#define LONGEST_STEP_NS	(30 * NSEC_PER_SEC)

/* What one account used in a step. */
struct step_row {
	const struct account *account;
	struct energy energy;
	unsigned int flags;		/* those that its counts have at the end */
	struct aet_count *cores;	/* microjoules on each of the snapshot's packages */
};

struct step {
	const struct accounts *accounts;	/* the later ones, which are the caller's */
	struct step_row *rows;		/* one for each */
	struct energy idle;		/* the share that is no group's */
	__u64 platform, wall;
	__u64 ns;
	bool continues;			/* it starts where the last ended, and not at a mount */
	bool followed;			/* throughout, so the root group is the idle task's */
	bool has_cores;			/* no count has failed, or lost anything */
	bool has_packages;		/* every package's zone has counted this step */
	bool has_dram, has_platform, has_wall;
	bool traffic_is_wrong;		/* so DRAM goes by core energy */
};

/* @after has all but the groups' core counts and the debts, and gains those. */
struct step step_between(const struct mark *before, struct mark *after,
			 const struct accounts *accounts);
/* Move @mark to the accounts, and with @shares, to where the rest of the machine is now. */
struct step step_take(const struct aet *aet, struct mark *mark, const struct accounts *accounts,
		      bool shares);
void free_step(struct step *step);

#endif
