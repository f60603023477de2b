// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "heading.h"

#define CENTRAL_EUROPE "CET-1CEST,M3.5.0,M10.5.0/3"

/* Whether @text has one of @words, with no letter before or after it. */
static bool has_word(const char *text, const char *words)
{
	char *list __free(malloc) = xstrdup(words), *rest;

	for (char *word = strtok_r(list, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
		for (const char *at = text; (at = strcasestr(at, word)); at++) {
			if ((at == text || !isalpha(at[-1])) && !isalpha(at[strlen(word)]))
				return true;
		}
	}
	return false;
}

/* Any code counts where it stands as a unit does: in "(NOK)" or "NOK/kWh". */
static struct currency find_currency(const char *heading)
{
	static const char *const signs[][2] = {
		{ "€ eur euro", "EUR" }, { "£ gbp p pence", "GBP" }, { "usd", "USD" },
		{ "chf", "CHF" }, { "sek", "SEK" }, { "nok", "NOK" }, { "dkk", "DKK" },
	};
	struct currency currency = {};

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		if (has_word(heading, signs[i][0]) && currency_parse(signs[i][1], &currency))
			return currency;
	}
	for (const char *at = heading; *at; at++) {
		if (strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 3 &&
		    (at == heading || !isalpha(at[-1])) &&
		    (!strncasecmp(at + 3, "/kWh", 4) || !strncasecmp(at + 3, "/MWh", 4)))
			memcpy(currency.code, at, 3);
	}
	return currency;
}

bool heading_unit(const char *heading, enum tariff_kind kind, struct rate_unit *unit)
{
	bool is_carbon = strcasestr(heading, "CO2") || strcasestr(heading, "CO₂") ||
			 has_word(heading, "g kg carbon");
	bool is_mwh = strcasestr(heading, "MWh");

	*unit = (struct rate_unit){ .factor = is_mwh ? 0.001L : 1 };
	if (kind == TARIFF_CARBON) {
		if (has_word(heading, "kg kgCO kgCO2e"))
			unit->factor *= 1000;
		else if (has_word(heading, "t tCO tonnes"))
			unit->factor *= 1000000;
		else if (has_word(heading, "lb lbs lbCO"))
			unit->factor *= 453.59237L;
	} else {
		unit->currency = find_currency(heading);
		if (!is_mwh && has_word(heading, "c ct cent cents p pence öre øre ore rp"))
			unit->factor /= 100;
	}
	return (is_mwh || strcasestr(heading, "kWh")) && is_carbon == (kind == TARIFF_CARBON);
}

const char *heading_zone(const char *heading)
{
	if (has_word(heading, "UTC GMT"))
		return "UTC0";
	/* SMARD's files do not name their zone. */
	if (has_word(heading, "CET CEST MEZ") || !strcasecmp(heading, "Datum von"))
		return CENTRAL_EUROPE;
	if (has_word(heading, "EET EEST"))
		return "EET-2EEST,M3.5.0/3,M10.5.0/4";
	return has_word(heading, "WET WEST") ? "WET0WEST,M3.5.0/1,M10.5.0" : NULL;
}

bool heading_is_end(const char *heading)
{
	return has_word(heading, "end to until bis ende");
}

bool heading_tells_apart(const char *heading)
{
	return has_word(heading, "area sequence auction country zone region market");
}

bool heading_is_unit(const char *heading)
{
	return !strcasecmp(heading, "unit") || !strcasecmp(heading, "currency");
}

bool heading_is_aside(const char *heading)
{
	return has_word(heading, "forecast intraday");
}

bool heading_implies_mwh(const char *heading)
{
	/* Nord Pool */
	return strcasestr(heading, "Delivery Start (CET)");
}
