/* SPDX-License-Identifier: GPL-2.0-only */
/* The one place in which a bill is made. */
#ifndef AET_BILL_MAKE_H
#define AET_BILL_MAKE_H

#include "bill.h"

/* It leaves no history open. If the fleet then has an error, the bill is only to be freed. */
void bill_make(struct bill *bill, struct fleet *fleet, struct request *request);
void free_bill(struct bill *bill);

#endif
