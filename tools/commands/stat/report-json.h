/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_STAT_REPORT_JSON_H
#define AET_STAT_REPORT_JSON_H

#include "report.h"

extern const struct writer json_writer;

#endif
