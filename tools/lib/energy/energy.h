/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Core energy is measured. The rest of each package, and the memory, are shared out:
 * Documentation/history.md has the rules. All is in whole microjoules, so parts add up exactly.
 */
#ifndef AET_ENERGY_H
#define AET_ENERGY_H

#include "lib/base/base.h"

#define MICRO 1000000ULL

struct energy {
	__u64 core;
	__u64 package, dram;	/* shared out */
	__u64 core_estimated;	/* the part of @core that was dealt out from a pool's */
};

/* Of the whole machine. */
struct meters {
	__u64 platform, wall;
};

static inline void energy_add(struct energy *sum, struct energy more)
{
	sum->core += more.core;
	sum->package += more.package;
	sum->dram += more.dram;
	sum->core_estimated += more.core_estimated;
}

static inline __u64 energy_total(struct energy energy)
{
	return energy.core + energy.package + energy.dram;
}

#endif
