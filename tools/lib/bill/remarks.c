// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "figures.h"
#include "remarks.h"

/* Of each cause; the others are summed up. */
#define MAX_GAPS_NAMED 5

char *bill_title(const struct bill *bill)
{
	return xasprintf("Energy by %s, from %s to %s", grouping_name(bill->request.by),
			 format_moment(bill->request.since, MOMENT_FORMAT).text,
			 format_moment(bill->request.until, MOMENT_FORMAT).text);
}

struct remarks {
	char **all;
	size_t count;
};

static void remark(struct remarks *remarks, char *text)
{
	*(char **)append(&remarks->all, &remarks->count, sizeof(text)) = text;
}

static void remark_on_totals(const struct bill *bill, struct remarks *remarks)
{
	const struct request *request = &bill->request;
	long double shared = shared_microjoules(request, bill->total);
	long double all = bill->total.energy.core + shared;

	remark(remarks, xasprintf("In all %s: %s measured in the cores, and %s shared out.",
				  format_energy_of(bill, all).text,
				  format_energy_of(bill, bill->total.energy.core).text,
				  format_energy_of(bill, shared).text));
	if (!isnan(request->price))
		remark(remarks, xasprintf("At %g a kWh that costs %.2Lf.", request->price,
					  all * PER_KWH * request->price));
	if (!isnan(request->carbon))
		remark(remarks, xasprintf("At %g g a kWh that is %.1Lf g of CO2.", request->carbon,
					  all * PER_KWH * request->carbon));
	if (bill->meters.platform)
		remark(remarks, xasprintf("RAPL counted %s for the whole platform.",
					  format_energy_of(bill, bill->meters.platform).text));
	if (bill->meters.wall)
		remark(remarks, xasprintf("The machine's power meter gave %s.",
					  format_energy_of(bill, bill->meters.wall).text));
}

static void remark_on_gaps(const struct bill *bill, struct remarks *remarks)
{
	struct {
		size_t count;
		__s64 unnamed;	/* seconds */
	} causes[NR_GAP_CAUSES] = {};

	for (size_t i = 0; i < bill->nr_gaps; i++) {
		const struct gap *gap = &bill->gaps[i];

		if (++causes[gap->cause].count > MAX_GAPS_NAMED)
			causes[gap->cause].unnamed += gap->end - gap->start;
		else
			remark(remarks, xasprintf("For %s from %s, %s.",
						  format_duration(gap->end - gap->start).text,
						  format_moment(gap->start, "%F %T").text,
						  gap_causes[gap->cause].meaning));
	}
	for (int cause = 0; cause < NR_GAP_CAUSES; cause++) {
		if (causes[cause].count > MAX_GAPS_NAMED)
			remark(remarks, xasprintf("For %s more in %zu gaps that --json lists, %s.",
						  format_duration(causes[cause].unnamed).text,
						  causes[cause].count - MAX_GAPS_NAMED,
						  gap_causes[cause].meaning));
	}
}

char **bill_remarks(const struct bill *bill)
{
	struct remarks remarks = {};

	if (bill->nr_lines)
		remark_on_totals(bill, &remarks);
	else
		remark(&remarks, xstrdup("Nothing that was asked for is recorded in this period."));
	if (bill->request.by == BY_HOUR && bill->grain > HOUR)
		remark(&remarks, xstrdup("Old days are kept whole, under their first hour."));
	remark_on_gaps(bill, &remarks);
	remark(&remarks, NULL);
	return remarks.all;
}
