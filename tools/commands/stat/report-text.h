/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_STAT_REPORT_TEXT_H
#define AET_STAT_REPORT_TEXT_H

#include "report.h"

extern const struct writer text_writer;

#endif
