/* SPDX-License-Identifier: GPL-2.0-only */
/* A whole bill on standard output: its table, and what each format has around that. */
#ifndef AET_REPORT_FORMATS_H
#define AET_REPORT_FORMATS_H

#include "lib/bill/bill.h"

/* @options are those that decide the figures, as they were typed. */
void report_write(const struct bill *bill, const struct table_style *style, const char *options);
/* On standard error, for formats that have no place for it: what the bill lacks. */
void report_warn(const struct bill *bill);

#endif
