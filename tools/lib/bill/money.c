// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <math.h>

#include "money.h"

bool currency_parse(const char *text, struct currency *currency)
{
	text = !strcmp(text, "€") ? "EUR" : !strcmp(text, "£") ? "GBP" : text;
	if (strlen(text) != 3 || !isalpha(text[0]) || !isalpha(text[1]) || !isalpha(text[2]))
		return false;
	*currency = (struct currency){ { toupper(text[0]), toupper(text[1]), toupper(text[2]) } };
	return true;
}

int currency_decimals(struct currency currency)
{
	if (!*currency.code)
		return 2;
	if (strstr("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF",
		   currency.code))
		return 0;
	return strstr("BHD IQD JOD KWD LYD OMR TND", currency.code) ? 3 : 2;
}

static int coins_per_unit(struct currency currency)
{
	static const int powers[] = { 1, 10, 100, 1000 };

	return powers[currency_decimals(currency)];
}

struct fraction {
	__int128_t part;
	size_t index;
};

static int largest_first(const void *left, const void *right)
{
	const struct fraction *a = left, *b = right;

	return COMPARE(b->part, a->part) ?: COMPARE(a->index, b->index);
}

__s64 money_round(struct currency currency, const __int128_t *charges, __s64 *coins, size_t count)
{
	struct fraction *fractions __free(malloc) = xcalloc(count, sizeof(*fractions));
	__int128_t coin = CHARGE_ONE / coins_per_unit(currency), sum = 0;
	__s64 total, given = 0;

	for (size_t i = 0; i < count; i++) {
		coins[i] = charges[i] / coin - (charges[i] % coin < 0);
		fractions[i] = (struct fraction){ charges[i] - coins[i] * coin, i };
		sum += charges[i];
		given += coins[i];
	}
	total = (sum + (sum < 0 ? -coin : coin) / 2) / coin;
	qsort(fractions, count, sizeof(*fractions), largest_first);
	for (__s64 i = 0; i < total - given; i++)
		coins[fractions[i].index]++;
	return total;
}

long double money_value(struct currency currency, __s64 coins)
{
	return (long double)coins / coins_per_unit(currency);
}

struct phrase format_money(struct currency currency, __s64 coins)
{
	struct phrase phrase = format_scaled(money_value(currency, coins),
					     (struct scale){ "", 1, currency_decimals(currency) });

	if (*currency.code)
		stpcpy(stpcpy(strchr(phrase.text, '\0'), " "), currency.code);
	return phrase;
}
