/* SPDX-License-Identifier: GPL-2.0-only */
/* An SVG of energy over time, and its legend. */
#ifndef AET_REPORT_CHART_H
#define AET_REPORT_CHART_H

#include "lib/bill/bill.h"

void chart_write(struct bill *bill, FILE *out);

#endif
