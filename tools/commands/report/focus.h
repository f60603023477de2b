/* SPDX-License-Identifier: GPL-2.0-only */
/* A bill as CSV in the FinOps Open Cost and Usage Specification, version 1.2. */
#ifndef AET_REPORT_FOCUS_H
#define AET_REPORT_FOCUS_H

#include "lib/bill/bill.h"

/* Its lines are by owner, host and workload, and it has a price with a currency. */
void focus_write(struct bill *bill, const char *issuer);

#endif
