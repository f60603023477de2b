/* SPDX-License-Identifier: GPL-2.0-only */
/* What is done with a bill's lines once all use is in them: joining, rounding and ordering. */
#ifndef AET_BILL_SETTLE_H
#define AET_BILL_SETTLE_H

#include "bill.h"

void bill_settle(struct bill *bill);
/* Put each owner's lines together, and otherwise keep their order. */
void bill_sort_by_owner(struct bill *bill);
/* After that: how many lines from @first on have its owner. */
size_t bill_lines_of_owner(const struct bill *bill, size_t first);

#endif
