/* SPDX-License-Identifier: GPL-2.0-only */
/* Which figures a report has, and their values. */
#ifndef AET_STAT_FIGURES_H
#define AET_STAT_FIGURES_H

#include "report.h"

/* Dies of an unknown event. */
void figures_choose(struct report *report);
struct value *figures_evaluate(const struct report *report, const struct sums *sums,
			       const double *extras);

#endif
