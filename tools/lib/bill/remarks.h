/* SPDX-License-Identifier: GPL-2.0-only */
/* The words around a bill's table, as raw text. */
#ifndef AET_BILL_REMARKS_H
#define AET_BILL_REMARKS_H

#include "bill.h"

/* To be freed. */
char *bill_title(const struct bill *bill);
/* The sentences that follow the table. The array ends with NULL; free all. */
char **bill_remarks(const struct bill *bill);

#endif
