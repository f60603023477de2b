/* SPDX-License-Identifier: GPL-2.0-only */
/* What a kWh costs at each time, in money or in grams of CO2. */
#ifndef AET_BILL_TARIFF_H
#define AET_BILL_TARIFF_H

#include "money.h"

enum tariff_kind { TARIFF_PRICE, TARIFF_CARBON, NR_TARIFFS };

/* "price" or "carbon", as the options are named. */
extern const char *const tariff_names[NR_TARIFFS];

struct rate {
	__s64 start, end;
	__s64 value;	/* see RATE_ONE */
};

/* One that is all zero was not asked for. */
struct tariff {
	enum tariff_kind kind;
	struct rate *rates;	/* in the order of time, and none overlaps another */
	size_t nr_rates;
	struct currency currency;
	const char *path;	/* or NULL, if there is one rate for all time */
	char *series;		/* which of the file's it is */
};

struct tariff tariff_flat(enum tariff_kind kind, long double value);
/*
 * The mean rate from @start to @end. Returns NULL; or if part of that time has no rate, the
 * error, to be freed.
 */
char *tariff_mean(const struct tariff *tariff, __s64 start, __s64 end, __s64 *mean);
void free_tariff(struct tariff *tariff);

#endif
