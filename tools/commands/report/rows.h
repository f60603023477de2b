/* SPDX-License-Identifier: GPL-2.0-only */
/* A bill's lines as a table. */
#ifndef AET_REPORT_ROWS_H
#define AET_REPORT_ROWS_H

#include "lib/bill/bill.h"

/* Die if -o names a column that there is not. */
void rows_check_columns(const struct bill *bill, const struct table_style *style);
/* For JSON it writes and frees @document too, with the member "rows". */
void rows_write(const struct bill *bill, const struct table_style *style,
		struct json_object *document);

#endif
