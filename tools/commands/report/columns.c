// SPDX-License-Identifier: GPL-2.0-only
/* A bill's columns and remarks. No column mixes what is measured with what is shared out. */
#include <math.h>
#include <string.h>

#include "bill.h"

#define PER_KWH		(1 / (JOULES_IN_KWH * MICRO))
#define SUITS_KWH	(JOULES_IN_KWH * MICRO / 10)
/* Of each cause; the others are summed up. */
#define MAX_GAPS_NAMED	5

static long double core(const struct request *request, struct amounts amounts)
{
	(void)request;
	return amounts.energy.core;
}

static long double package(const struct request *request, struct amounts amounts)
{
	(void)request;
	return amounts.energy.package;
}

static long double dram(const struct request *request, struct amounts amounts)
{
	(void)request;
	return amounts.energy.dram;
}

static long double idle(const struct request *request, struct amounts amounts)
{
	(void)request;
	return amounts.idle;
}

static long double facility(const struct request *request, struct amounts amounts)
{
	return isnan(request->pue) ? 0 : amounts_total(amounts) * (request->pue - 1.0L);
}

long double shared_microjoules(const struct request *request, struct amounts amounts)
{
	return amounts_total(amounts) - amounts.energy.core + facility(request, amounts);
}

static struct bill_column energy_column(const struct bill *bill, bool for_programs)
{
	enum unit unit = bill->request.unit;

	if (unit == UNIT_KWH ||
	    (unit == UNIT_SUITABLE && !for_programs && amounts_total(bill->total) >= SUITS_KWH))
		return (struct bill_column){
			.factor = PER_KWH, .decimals = for_programs ? 13 : 3, .unit = "kWh"
		};
	return (struct bill_column){
		.factor = 1.0L / MICRO, .decimals = for_programs ? 6 : 1, .unit = "J"
	};
}

size_t bill_columns(const struct bill *bill, bool for_programs, struct bill_column *columns)
{
	const struct request *request = &bill->request;
	const struct bill_column energy = energy_column(bill, for_programs);
	const struct bill_column cost = {
		.factor = request->price * PER_KWH, .decimals = for_programs ? 9 : 2, .unit = ""
	};
	const struct bill_column carbon = {
		.factor = request->carbon * PER_KWH, .decimals = for_programs ? 6 : 1, .unit = "g"
	};
	bool has_price = !isnan(request->price), has_carbon = !isnan(request->carbon);
	bool has_rapl = for_programs || bill->total.energy.package || bill->total.energy.dram;
	const struct {
		const char *name, *title;
		long double (*microjoules)(const struct request *request, struct amounts amounts);
		const struct bill_column *like;
		bool shown;
	} all[MAX_COLUMNS] = {
		{ "core", "CORE", core, &energy, true },
		{ "package_share", "PACKAGE", package, &energy, has_rapl },
		{ "dram_share", "DRAM", dram, &energy, has_rapl },
		{ "idle_share", "IDLE", idle, &energy, request->spread_idle },
		{ "facility_share", "FACILITY", facility, &energy, !isnan(request->pue) },
		{ "core_cost", "CORE COST", core, &cost, has_price },
		{ "shared_cost", "SHARED COST", shared_microjoules, &cost, has_price },
		{ "core_co2", "CORE CO2", core, &carbon, has_carbon },
		{ "shared_co2", "SHARED CO2", shared_microjoules, &carbon, has_carbon },
	};
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(all); i++) {
		columns[count] = *all[i].like;
		columns[count].name = all[i].name;
		columns[count].title = all[i].title;
		columns[count].microjoules = all[i].microjoules;
		columns[count].measured = all[i].microjoules == core;
		count += all[i].shown;
	}
	return count;
}

long double column_value(const struct bill *bill, const struct bill_column *column,
			 struct amounts amounts)
{
	return column->microjoules(&bill->request, amounts) * column->factor;
}

struct phrase column_text(const struct bill *bill, const struct bill_column *column,
			  struct amounts amounts)
{
	return format_scaled(column_value(bill, column, amounts),
			     (struct scale){ "", 1, column->decimals });
}

struct phrase format_energy_of(const struct bill *bill, long double microjoules)
{
	struct bill_column column = energy_column(bill, false);
	struct phrase phrase = format_scaled(microjoules * column.factor,
					     (struct scale){ "", 1, column.decimals });

	stpcpy(stpcpy(strchr(phrase.text, '\0'), " "), column.unit);
	return phrase;
}

char *bill_title(const struct bill *bill)
{
	return xasprintf("Energy by %s, from %s to %s", grouping_names[bill->request.by],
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
						  gap_words[gap->cause].meaning));
	}
	for (int cause = 0; cause < NR_GAP_CAUSES; cause++) {
		if (causes[cause].count > MAX_GAPS_NAMED)
			remark(remarks, xasprintf("For %s more in %zu gaps that --json lists, %s.",
						  format_duration(causes[cause].unnamed).text,
						  causes[cause].count - MAX_GAPS_NAMED,
						  gap_words[cause].meaning));
	}
}

char **bill_remarks(const struct bill *bill)
{
	struct remarks remarks = {};

	if (bill->nr_lines)
		remark_on_totals(bill, &remarks);
	else
		remark(&remarks, xstrdup("Nothing that was asked for is recorded in this period."));
	if (bill->request.by == BY_HOUR && bill->grain == DAY)
		remark(&remarks, xstrdup("Old days are kept whole, under their first hour."));
	remark_on_gaps(bill, &remarks);
	remark(&remarks, NULL);
	return remarks.all;
}
