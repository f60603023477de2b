/* SPDX-License-Identifier: GPL-2.0-only */
/* What the heading of a column says, in the files of prices and carbon that people download. */
#ifndef AET_BILL_HEADING_H
#define AET_BILL_HEADING_H

#include "tariff.h"

struct rate_unit {
	long double factor;	/* to the currency, or grams, for a kWh */
	struct currency currency;
};

/* Whether it names a unit of that kind, such as EUR/MWh. If not, @unit is for a kWh. */
bool heading_unit(const char *heading, enum tariff_kind kind, struct rate_unit *unit);
/* For a column of times: the value of $TZ that they are in, or NULL for the local zone. */
const char *heading_zone(const char *heading);
/* Whether the column has the end of each row's time. */
bool heading_is_end(const char *heading);
/* Whether rows that differ in this column are of different markets or places. */
bool heading_tells_apart(const char *heading);
/* Whether the column has the unit or the currency of each row's value. */
bool heading_is_unit(const char *heading);
/* Whether its figures are never billed by, unless the user asks for them. */
bool heading_is_aside(const char *heading);
/* Whether a file with this column of times has prices for a MWh, without saying so. */
bool heading_implies_mwh(const char *heading);

#endif
