/* SPDX-License-Identifier: GPL-2.0-only */
/* From the period that was asked for to one that no stored row lies across. */
#ifndef AET_BILL_PERIOD_H
#define AET_BILL_PERIOD_H

#include "bill.h"

/* Where a period that ends at @time ends in this history, and so where the next begins. */
__s64 period_boundary(const struct request *request, struct history *history, __s64 time);
/* Whether the request asks for jobs whenever they ran. */
bool period_is_of_jobs(const struct request *request);
/* Set the bill's period, with no end open. */
void period_close(struct bill *bill);
void period_lay_out_bars(struct bill *bill);

#endif
