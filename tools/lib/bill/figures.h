/* SPDX-License-Identifier: GPL-2.0-only */
/* The figures of a bill's lines. None mixes what is measured with what is shared out. */
#ifndef AET_BILL_FIGURES_H
#define AET_BILL_FIGURES_H

#include "bill.h"

#define MAX_FIGURES	9
/* From microjoules. */
#define PER_KWH		(1 / (3600000.0L * MICRO))

struct figure {
	struct column column;
	long double (*microjoules)(const struct request *request, struct amounts amounts);
	long double factor;	/* from those to its unit */
};

/* Returns how many there are, up to MAX_FIGURES. The first is the cores' energy. */
size_t bill_figures(const struct bill *bill, bool for_programs, struct figure *figures);
struct cell figure_cell(const struct bill *bill, const struct figure *figure,
			struct amounts amounts);
/* All that is shared out, the facility's part too. */
long double shared_microjoules(const struct request *request, struct amounts amounts);
struct phrase format_energy_of(const struct bill *bill, long double microjoules);

#endif
