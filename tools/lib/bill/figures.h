/* SPDX-License-Identifier: GPL-2.0-only */
/* The figures of a bill's lines, each as a column and a way to work it out. */
#ifndef AET_BILL_FIGURES_H
#define AET_BILL_FIGURES_H

#include "bill.h"

#define MAX_FIGURES (FIGURE_TOTAL_CO2 + 1)

enum figure_kind {
	FIGURE_CORE, FIGURE_ESTIMATED, FIGURE_PACKAGE, FIGURE_DRAM, FIGURE_IDLE, FIGURE_SERVICES,
	FIGURE_METER, FIGURE_FACILITY, FIGURE_SHARED, FIGURE_TOTAL, FIGURE_CORE_COST,
	FIGURE_SHARED_COST, FIGURE_TOTAL_COST, FIGURE_BILLED, FIGURE_CORE_CO2, FIGURE_SHARED_CO2,
	FIGURE_TOTAL_CO2,
};

struct figure {
	enum figure_kind kind;
	struct column column;
	long double factor;	/* from figure_value()'s unit to the column's */
	bool is_first;		/* programs find it before the flags */
};

/* In microjoules, the currency or grams. */
long double figure_value(const struct bill *bill, enum figure_kind kind,
			 const struct amounts *amounts);
/* Those that the request has. Returns how many; the first is the cores' energy. */
size_t bill_figures(const struct bill *bill, bool for_programs, struct figure *figures);
struct cell figure_cell(const struct bill *bill, const struct figure *figure,
			const struct amounts *amounts);

/* With the unit that people see in the bill. */
struct phrase format_energy_of(const struct bill *bill, long double microjoules);
struct phrase format_carbon(long double grams);
/* Rounded down to so many @decimals, so that only the whole is 100. */
long double percent_of(long double part, long double whole, int decimals);

#endif
