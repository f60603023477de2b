/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_STAT_REPORT_CSV_H
#define AET_STAT_REPORT_CSV_H

#include "report.h"

extern const struct writer csv_writer;

#endif
