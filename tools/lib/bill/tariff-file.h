/* SPDX-License-Identifier: GPL-2.0-only */
/* A tariff from a CSV file. Documentation/invoices.md says which files are understood. */
#ifndef AET_BILL_TARIFF_FILE_H
#define AET_BILL_TARIFF_FILE_H

#include "tariff.h"

/* @series chooses, if the file has several. Returns NULL, or the error, to be freed. */
char *tariff_read(struct tariff *tariff, enum tariff_kind kind, const char *path,
		  const char *series);

#endif
