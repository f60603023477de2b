/* SPDX-License-Identifier: GPL-2.0-only */
/* A whole bill on standard output: its table, and what each format has around that. */
#ifndef AET_REPORT_FORMATS_H
#define AET_REPORT_FORMATS_H

#include "lib/bill/bill.h"

void report_write(struct bill *bill, const struct table_style *style);

#endif
