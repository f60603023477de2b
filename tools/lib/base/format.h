/* SPDX-License-Identifier: GPL-2.0-only */
/* Quantities and flags as text. */
#ifndef AET_BASE_FORMAT_H
#define AET_BASE_FORMAT_H

#include "base.h"

#define CORE_ONLY	"core energy only: no L3, uncore or memory"
#define WITH_SHARES	"core energy is measured; the rest of the package, and DRAM, are shared out"

/* Short strings are returned by value, so that a call can be an argument of printf(). */
struct phrase {
	char text[128];
};

/* A unit for people, such as mJ, that suits one value and those printed beside it. */
struct scale {
	const char *symbol;
	double factor;
	int decimals;
};

struct scale scale_for(long double value, const char *unit, bool whole);
/* As "%.*Lf", but never "-0". */
struct phrase format_fixed(long double value, int decimals);
/* With thousands separated, and without the symbol. */
struct phrase format_scaled(long double value, struct scale scale);
/* Such as "12.345 mJ". */
struct phrase format_quantity(long double value, const char *unit);
/* For programs: all the digits of a whole number, and otherwise nine decimals. */
struct phrase format_exact(long double value);
struct phrase format_flags(unsigned int flags, const char *separator);

/* Only a terminal gets colour, and only without $NO_COLOR. */
bool wants_colour(FILE *stream);

#endif
