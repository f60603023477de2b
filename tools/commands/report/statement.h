/* SPDX-License-Identifier: GPL-2.0-only */
/* One owner's page, which shows nothing of any other's. */
#ifndef AET_REPORT_STATEMENT_H
#define AET_REPORT_STATEMENT_H

#include "lib/bill/bill.h"

/* What a statement, and its rows in FOCUS, can be quoted by. To be freed. */
char *statement_reference(const struct bill *bill, const char *owner);
/* @lines are all of one owner's, by host and workload. @issuer may be NULL. */
void statement_write(const struct bill *bill, struct line **lines, size_t count,
		     const char *issuer, FILE *out);

#endif
