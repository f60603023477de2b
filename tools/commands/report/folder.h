/* SPDX-License-Identifier: GPL-2.0-only */
/* A folder of statements, which appears whole or not at all, and never replaces another. */
#ifndef AET_REPORT_FOLDER_H
#define AET_REPORT_FOLDER_H

#include "lib/bill/bill.h"

/* It lists the pages on standard output, or dies. */
void folder_write(struct bill *bill, const char *folder, const char *issuer);

#endif
