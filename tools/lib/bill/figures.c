// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "figures.h"

#define SUITS_KWH (MICROJOULES_PER_KWH / 10)

static long double with_facility(const struct bill *bill, long double amount)
{
	return bill->request->pue ? amount * bill->request->pue / PUE_ONE : amount;
}

long double figure_value(const struct bill *bill, enum figure_kind kind,
			 const struct amounts *amounts)
{
	const struct charge *charge = &amounts->charges[kind >= FIGURE_CORE_CO2];
	const struct portion *portion = &amounts->portion;

	switch (kind) {
	case FIGURE_CORE:
		return portion->energy.core;
	case FIGURE_ESTIMATED:
		return portion->energy.core_estimated;
	case FIGURE_PACKAGE:
		return portion->energy.package;
	case FIGURE_DRAM:
		return portion->energy.dram;
	case FIGURE_IDLE:
		return portion->idle;
	case FIGURE_SERVICES:
		return portion->services;
	case FIGURE_METER:
		return portion->meter;
	case FIGURE_FACILITY:
		return roundl(with_facility(bill, portion_total(portion))) - portion_total(portion);
	case FIGURE_SHARED:
		return figure_value(bill, FIGURE_TOTAL, amounts) - portion->energy.core;
	case FIGURE_TOTAL:
		return roundl(with_facility(bill, portion_total(portion)));
	case FIGURE_CORE_COST:
	case FIGURE_CORE_CO2:
		return (long double)charge->core / CHARGE_ONE;
	case FIGURE_SHARED_COST:
	case FIGURE_SHARED_CO2:
		return (with_facility(bill, charge->all) - charge->core) / CHARGE_ONE;
	case FIGURE_TOTAL_COST:
	case FIGURE_TOTAL_CO2:
		return with_facility(bill, charge->all) / CHARGE_ONE;
	default:
		return money_value(request_currency(bill->request), amounts->billed);
	}
}

static struct figure energy_figure(const struct bill *bill, bool for_programs)
{
	enum unit unit = bill->request->unit;

	if (unit == UNIT_KWH || (unit == UNIT_SUITABLE && !for_programs &&
				 portion_total(&bill->total.portion) >= SUITS_KWH))
		return (struct figure){
			.factor = 1.0L / MICROJOULES_PER_KWH,
			.column = { .unit = "kWh", .decimals = 3, .exact_decimals = 13 }
		};
	return (struct figure){
		.factor = 1.0L / MICRO,
		.column = { .unit = "J", .decimals = 1, .exact_decimals = 6 }
	};
}

static struct figure carbon_figure(const struct bill *bill, bool for_programs)
{
	if (!for_programs && figure_value(bill, FIGURE_TOTAL_CO2, &bill->total) >= 1000)
		return (struct figure){
			.factor = 0.001L, .column = { .unit = "kg", .decimals = 2 }
		};
	return (struct figure){
		.factor = 1, .column = { .unit = "g", .decimals = 1, .exact_decimals = 6 }
	};
}

size_t bill_figures(const struct bill *bill, bool for_programs, struct figure *figures)
{
	const struct request *request = bill->request;
	const struct currency *currency = &request->tariffs[TARIFF_PRICE].currency;
	const struct energy *all = &bill->total.portion.energy;
	const struct figure energy = energy_figure(bill, for_programs);
	const struct figure cost = {
		.factor = 1, .column = { .decimals = 2, .exact_decimals = 9 }
	};
	const struct figure coins = {
		.factor = 1, .column = {
			.unit = *currency->code && !for_programs ? currency->code : NULL,
			.decimals = currency_decimals(*currency),
			.exact_decimals = currency_decimals(*currency)
		}
	};
	const struct figure carbon = carbon_figure(bill, for_programs);
	bool priced = request->tariffs[TARIFF_PRICE].nr_rates;
	bool has_carbon = request->tariffs[TARIFF_CARBON].nr_rates;
	unsigned int if_shared = all->package || all->dram ? IN_ALL : IN_DATA;
	const struct {
		const char *name, *title, *help;
		const struct figure *like;
		bool exists, is_first;
		unsigned int formats;
	} kinds[MAX_FIGURES] = {
		{ "core", "CORE", "own use", &energy, true, true, IN_ALL },
		{ "core_estimated", "ESTIMATED", "part of that", &energy, true, false,
		  all->core_estimated ? IN_ALL : IN_DATA },
		{ "package_share", "PACKAGE", "shared out", &energy, true, true, if_shared },
		{ "dram_share", "DRAM", "shared out", &energy, true, true, if_shared },
		{ "idle_share", "IDLE", "shared out", &energy, request->idle, true, IN_ALL },
		{ "services_share", "SERVICES", "shared out", &energy, request->spread_services,
		  false, IN_ALL },
		{ "meter_share", "METER", "shared out", &energy, request->meter, false, IN_ALL },
		{ "facility_share", "FACILITY", "shared out", &energy, request->pue, true, IN_ALL },
		{ "shared", "SHARED", "all that is shared out", &energy, true, false, 0 },
		{ "total", "TOTAL", "", &energy, true, false, IN_ALL },
		{ "core_cost", "CORE COST", "of its cores", &cost, priced, true, IN_DATA },
		{ "shared_cost", "SHARED COST", "of the rest", &cost, priced, true, IN_DATA },
		{ "total_cost", "EXACT COST", "", &cost, priced, false, IN_DATA },
		{ "billed_cost", "COST", "", &coins, priced, false, IN_ALL },
		{ "core_co2", "CORE CO2", "of its cores", &carbon, has_carbon, true, IN_DATA },
		{ "shared_co2", "SHARED CO2", "of the rest", &carbon, has_carbon, true, IN_DATA },
		{ "total_co2", "CO2", "", &carbon, has_carbon, false, IN_ALL },
	};
	struct figure *figure = figures;

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (!kinds[i].exists)
			continue;
		*figure = *kinds[i].like;
		figure->kind = i;
		figure->is_first = kinds[i].is_first;
		figure->column.name = kinds[i].name;
		figure->column.title = kinds[i].title;
		figure->column.help = kinds[i].help;
		figure->column.formats = kinds[i].formats;
		figure++->column.type = COLUMN_AMOUNT;
	}
	return figure - figures;
}

struct cell figure_cell(const struct bill *bill, const struct figure *figure,
			const struct amounts *amounts)
{
	long double value = figure_value(bill, figure->kind, amounts);

	return (struct cell){ .number = value * figure->factor };
}

static struct phrase with_unit(long double value, int decimals, const char *unit)
{
	struct phrase phrase = format_scaled(value, (struct scale){ "", 1, decimals });

	stpcpy(stpcpy(strchr(phrase.text, '\0'), " "), unit);
	return phrase;
}

struct phrase format_energy_of(const struct bill *bill, long double microjoules)
{
	struct figure figure = energy_figure(bill, false);

	return with_unit(microjoules * figure.factor, figure.column.decimals, figure.column.unit);
}

struct phrase format_carbon(long double grams)
{
	return grams < 1000 ? with_unit(grams, 1, "g") : with_unit(grams / 1000, 2, "kg");
}

long double percent_of(long double part, long double whole, int decimals)
{
	long double steps = powl(10, decimals);

	return whole ? floorl(part * 100 * steps / whole) / steps : 0;
}
