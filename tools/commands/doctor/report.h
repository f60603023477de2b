/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_DOCTOR_REPORT_H
#define AET_DOCTOR_REPORT_H

#include "lib/base/base.h"

/* @aet may be NULL. */
void print_bug_report(FILE *out, const struct aet *aet);

#endif
