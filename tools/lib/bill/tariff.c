// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "lib/base/moment.h"
#include "tariff.h"

const char *const tariff_names[NR_TARIFFS] = { "price", "carbon" };

struct tariff tariff_flat(enum tariff_kind kind, long double value)
{
	struct tariff tariff = { .kind = kind };

	*(struct rate *)append(&tariff.rates, &tariff.nr_rates, sizeof(struct rate)) =
		(struct rate){ LLONG_MIN, LLONG_MAX, llroundl(value * RATE_ONE) };
	return tariff;
}

static int compare_to_rate(const void *time, const void *element)
{
	const struct rate *rate = element;

	return (*(const __s64 *)time >= rate->end) - (*(const __s64 *)time < rate->start);
}

char *tariff_mean(const struct tariff *tariff, __s64 start, __s64 end, __s64 *mean)
{
	__int128_t sum = 0;

	for (__s64 time = start; time < end;) {
		const struct rate *rate = bsearch(&time, tariff->rates, tariff->nr_rates,
						  sizeof(*rate), compare_to_rate);

		if (!rate)
			return xasprintf("%s has no %s for %s; add it, or %s", tariff->path,
					 tariff->kind == TARIFF_PRICE ? "price" : "intensity",
					 format_moment(time, "%F %R %z").text,
					 "report on a period that the file covers");
		sum += (__int128_t)rate->value * (MIN(rate->end, end) - time);
		time = rate->end;
	}
	*mean = (2 * sum + (sum < 0 ? start - end : end - start)) / (2 * (end - start));
	return NULL;
}

void free_tariff(struct tariff *tariff)
{
	free(tariff->rates);
	free(tariff->series);
}
