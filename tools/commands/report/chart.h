/* SPDX-License-Identifier: GPL-2.0-only */
/* An SVG of energy over time, and its legend. */
#ifndef AET_REPORT_CHART_H
#define AET_REPORT_CHART_H

#include "lib/bill/bill.h"

/* Of some of the bill's @lines, the largest first. */
void chart_write(const struct bill *bill, struct line *const *lines, size_t count, FILE *out);

#endif
