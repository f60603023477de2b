/* SPDX-License-Identifier: GPL-2.0-only */
/* RAPL's zones, and the meter at the wall. */
#ifndef AET_ENERGY_ZONES_H
#define AET_ENERGY_ZONES_H

#include "mark.h"

/* Add RAPL's counters, and the wall's power. */
void zones_read(struct mark *mark);
/* Why there is no more than core energy, with the cure. */
const char *zones_explain_absence(void);

#endif
