/* SPDX-License-Identifier: GPL-2.0-only */
/* All that a bill's JSON has besides its rows. */
#ifndef AET_REPORT_SUMMARY_H
#define AET_REPORT_SUMMARY_H

#include "lib/bill/bill.h"

struct json_object *summary_json(const struct bill *bill, const char *options);

#endif
