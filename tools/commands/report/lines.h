/* SPDX-License-Identifier: GPL-2.0-only */
/* A bill's lines as a table. */
#ifndef AET_REPORT_LINES_H
#define AET_REPORT_LINES_H

#include "lib/bill/bill.h"

/* JSON becomes the member "rows" of @document. Dies of a column that there is not. */
void lines_write(const struct bill *bill, const struct table_style *style,
		 struct json_object *document);

#endif
