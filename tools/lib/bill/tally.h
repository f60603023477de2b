/* SPDX-License-Identifier: GPL-2.0-only */
/* The one pass over the histories' rows, in which each is shared out, priced and added. */
#ifndef AET_BILL_TALLY_H
#define AET_BILL_TALLY_H

#include "bill.h"

/* The lines are left in no order. An error goes to the fleet. */
void bill_tally(struct bill *bill);

#endif
