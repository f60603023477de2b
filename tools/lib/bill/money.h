/* SPDX-License-Identifier: GPL-2.0-only */
/* Money in whole numbers, so that no sum depends on its order and rounding happens once. */
#ifndef AET_BILL_MONEY_H
#define AET_BILL_MONEY_H

#include "lib/base/format.h"

#define MICROJOULES_PER_KWH	3600000000000LL
/* A rate is in billionths of the currency, or of a gram, for a kWh. */
#define RATE_ONE		1000000000LL
#define MAX_RATE		1e9
/* A charge is microjoules times a rate. This is one euro, or one gram. */
#define CHARGE_ONE		((__int128_t)MICROJOULES_PER_KWH * RATE_ONE)

struct currency {
	char code[4];	/* of ISO 4217, or "" */
};

/* From a code in any letter case, or a sign such as €. */
bool currency_parse(const char *text, struct currency *currency);
/* Of its smallest coin: 2 for cents. */
int currency_decimals(struct currency currency);

/*
 * Round @charges to whole @coins that add up to their rounded sum, which is returned. The sum's
 * half goes away from zero, and the coins left over go to the largest fractions, earlier first.
 */
__s64 money_round(struct currency currency, const __int128_t *charges, __s64 *coins, size_t count);
long double money_value(struct currency currency, __s64 coins);
/* Such as "1,234.50 EUR". */
struct phrase format_money(struct currency currency, __s64 coins);

#endif
