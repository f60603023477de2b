// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <string.h>

#include "figures.h"

#define SUITS_KWH (0.1L / PER_KWH)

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

static struct figure energy_figure(const struct bill *bill, bool for_programs)
{
	enum unit unit = bill->request.unit;

	if (unit == UNIT_KWH ||
	    (unit == UNIT_SUITABLE && !for_programs && amounts_total(bill->total) >= SUITS_KWH))
		return (struct figure){
			.factor = PER_KWH,
			.column = { .unit = "kWh", .decimals = 3, .exact_decimals = 13 }
		};
	return (struct figure){
		.factor = 1.0L / MICRO,
		.column = { .unit = "J", .decimals = 1, .exact_decimals = 6 }
	};
}

size_t bill_figures(const struct bill *bill, bool for_programs, struct figure *figures)
{
	const struct request *request = &bill->request;
	const struct figure energy = energy_figure(bill, for_programs);
	const struct figure cost = {
		.factor = request->price * PER_KWH, .column = { .decimals = 2, .exact_decimals = 9 }
	};
	const struct figure carbon = {
		.factor = request->carbon * PER_KWH,
		.column = { .unit = "g", .decimals = 1, .exact_decimals = 6 }
	};
	bool has_price = !isnan(request->price), has_carbon = !isnan(request->carbon);
	bool has_rapl = for_programs || bill->total.energy.package || bill->total.energy.dram;
	const struct {
		const char *name, *title;
		long double (*microjoules)(const struct request *request, struct amounts amounts);
		const struct figure *like;
		bool shown;
	} all[MAX_FIGURES] = {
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
		struct column *column = &figures[count].column;

		figures[count] = *all[i].like;
		figures[count].microjoules = all[i].microjoules;
		column->name = all[i].name;
		column->title = all[i].title;
		column->type = COLUMN_AMOUNT;
		column->formats = IN_ALL;
		column->help = all[i].microjoules == core ? "measured" : "shared out";
		count += all[i].shown;
	}
	return count;
}

struct cell figure_cell(const struct bill *bill, const struct figure *figure,
			struct amounts amounts)
{
	return (struct cell){
		.number = figure->microjoules(&bill->request, amounts) * figure->factor
	};
}

struct phrase format_energy_of(const struct bill *bill, long double microjoules)
{
	struct figure figure = energy_figure(bill, false);
	struct phrase phrase = format_scaled(microjoules * figure.factor,
					     (struct scale){ "", 1, figure.column.decimals });

	stpcpy(stpcpy(strchr(phrase.text, '\0'), " "), figure.column.unit);
	return phrase;
}
