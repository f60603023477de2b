/* SPDX-License-Identifier: GPL-2.0-only */
/* The words around a bill's table, as raw text. Each call adds sentences to @remarks. */
#ifndef AET_BILL_REMARKS_H
#define AET_BILL_REMARKS_H

#include "bill.h"

struct remarks {
	char **all;
	size_t count;
};

/* These are to be freed. */
char *bill_title(const struct bill *bill);
char *describe_period(__s64 since, __s64 until);
char *describe_coverage(const struct coverage *coverage);
char *describe_gap(const struct gap *gap, const char *host);

void remark_on_totals(struct remarks *remarks, const struct bill *bill);
/* How each figure that is not measured came about. It names no owner. */
void remark_on_method(struct remarks *remarks, const struct bill *bill);
/* Of @count servers. Each is named if the bill has several. */
void remark_on_gaps(struct remarks *remarks, const struct bill *bill, const struct server *servers,
		    size_t count);
/* Where the records are too coarse for what was asked. */
void remark_on_records(struct remarks *remarks, const struct bill *bill);
/* On filters and rules that did nothing, and so may be mistyped. */
void remark_on_request(struct remarks *remarks, const struct bill *bill);
void free_remarks(struct remarks *remarks);

#endif
