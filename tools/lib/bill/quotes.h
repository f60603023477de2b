/* SPDX-License-Identifier: GPL-2.0-only */
/* From the rows of one series of a file, in any order, to rates that each have their time. */
#ifndef AET_BILL_QUOTES_H
#define AET_BILL_QUOTES_H

#include "lib/table/sheet.h"
#include "tariff.h"

struct quote {
	__s64 start;
	__s64 or_start;		/* the later one, if clocks went back; otherwise the same */
	__s64 seconds;		/* 0 if the row does not say */
	__s64 value;
	bool missing;		/* the row has a time, but no value */
	size_t line;
};

/* The local zone must be the file's. Errors go to @sheet. */
void quotes_to_rates(struct quote *quotes, size_t count, struct sheet *sheet,
		     struct tariff *tariff);

#endif
