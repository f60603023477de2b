/* SPDX-License-Identifier: GPL-2.0-only */
/* All that a bill is made to, besides the histories. */
#ifndef AET_BILL_REQUEST_H
#define AET_BILL_REQUEST_H

#include "owners.h"
#include "tariff.h"

#define MAX_KEYS	8
#define PUE_ONE		1000000

enum unit { UNIT_SUITABLE, UNIT_JOULES, UNIT_KWH };
enum idle_rule { IDLE_APART, IDLE_BY_USE, IDLE_BY_SIZE };
enum meter { METER_NONE, METER_PLATFORM, METER_WALL };

/* Use must match one filter of each field that has any. */
struct filter {
	struct condition condition;
	char *typed;	/* such as "--kind vm" */
	bool matched;	/* by anything in the period */
};

struct request {
	__s64 since, until;	/* LLONG_MIN and LLONG_MAX if they are open */
	__s64 now;
	struct field keys[MAX_KEYS];	/* what lines are made by */
	size_t nr_keys;
	struct filter *filters;
	size_t nr_filters;
	size_t top;		/* 0 for all */
	bool with_bars;		/* for a chart */
	enum unit unit;

	struct owners owners;
	enum idle_rule idle;
	bool spread_services;
	enum meter meter;
	__s64 pue;		/* see PUE_ONE; 0 if it is not given */
	struct tariff tariffs[NR_TARIFFS];
};

static inline bool request_shares_out(const struct request *request)
{
	return request->idle || request->spread_services || request->meter;
}

static inline struct currency request_currency(const struct request *request)
{
	return request->tariffs[TARIFF_PRICE].currency;
}

/* Whether @subject passes the filters on the owner, or with !@on_owner, all the others. */
bool request_wants(struct request *request, const struct subject *subject, bool on_owner);
/* With the facility's part. */
__int128_t request_with_pue(const struct request *request, __int128_t amount);
void free_request(struct request *request);

#endif
