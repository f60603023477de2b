// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "format.h"

/* Each unit's scales, from the largest down. */
static const struct {
	const char *unit;
	struct scale scale;
} scales[] = {
	{ "joules", { "MJ", 1e6, 3 } },
	{ "joules", { "kJ", 1e3, 3 } },
	{ "joules", { "J", 1, 3 } },
	{ "joules", { "mJ", 0.001, 3 } },
	{ "watts", { "W", 1, 3 } },
	{ "watts", { "mW", 0.001, 3 } },
	{ "seconds", { "s", 1, 3 } },
	{ "seconds", { "ms", 0.001, 3 } },
	{ "nanofarads", { "nF", 1, 3 } },
	{ "percent", { "%", 1, 1 } },
	{ "ratio", { "", 1, 2 } },
};

struct scale scale_for(long double value, const char *unit, bool whole)
{
	struct scale scale = { unit, 1, whole ? 0 : 3 };
	long double size = isnan(value) || !value ? 1 : fabsl(value);

	for (size_t i = 0; i < ARRAY_SIZE(scales); i++) {
		if (strcmp(unit, scales[i].unit))
			continue;
		scale = scales[i].scale;
		if (size >= scale.factor)
			break;
	}
	return scale;
}

struct phrase format_fixed(long double value, int decimals)
{
	char digits[64], *start = digits + sizeof(digits) - 1;
	long double scaled = value;
	struct phrase phrase;
	unsigned long long rest;
	long long whole;

	for (int i = 0; i < decimals; i++)
		scaled *= 10;
	if (!(fabsl(scaled) < 1e18L) || decimals > 18) {
		snprintf(phrase.text, sizeof(phrase.text), "%.*Lf", decimals, value);
		return phrase;
	}
	/* A report can have a million figures, for which printf() takes most of a second. */
	whole = llrintl(scaled);
	rest = llabs(whole);
	*start = '\0';
	for (int place = 0; rest || place <= decimals; place++, rest /= 10) {
		if (place && place == decimals)
			*--start = '.';
		*--start = '0' + rest % 10;
	}
	if (whole < 0)
		*--start = '-';
	memcpy(phrase.text, start, digits + sizeof(digits) - start);
	return phrase;
}

/* printf() would separate thousands only in some locales, and then change the point too. */
struct phrase format_scaled(long double value, struct scale scale)
{
	struct phrase plain = format_fixed(value / scale.factor, scale.decimals), phrase;
	const char *in = plain.text;
	char *out = phrase.text;

	/* This leaves room for the commas. */
	plain.text[sizeof(plain.text) / 2] = '\0';
	if (*in == '-')
		*out++ = *in++;
	for (size_t left = strspn(in, "0123456789"); left--;) {
		*out++ = *in++;
		if (left && left % 3 == 0)
			*out++ = ',';
	}
	stpcpy(out, in);
	return phrase;
}

struct phrase format_quantity(long double value, const char *unit)
{
	struct scale scale = scale_for(value, unit, false);
	struct phrase phrase = format_scaled(value, scale);
	size_t length = strlen(phrase.text);

	if (*scale.symbol)
		snprintf(phrase.text + length, sizeof(phrase.text) - length, " %s", scale.symbol);
	return phrase;
}

struct phrase format_exact(long double value)
{
	return format_fixed(value, value == floorl(value) ? 0 : 9);
}

struct phrase format_flags(unsigned int flags, const char *separator)
{
	struct phrase phrase = {};
	char *out = phrase.text;

	for (unsigned int flag = 1; aet_flag_name(flag); flag <<= 1) {
		if (flags & flag)
			out += sprintf(out, "%.2s%s", *phrase.text ? separator : "",
				       aet_flag_name(flag));
	}
	return phrase;
}

bool wants_colour(FILE *stream)
{
	return isatty(fileno(stream)) && !*(getenv("NO_COLOR") ?: "") &&
	       strcmp(getenv("TERM") ?: "dumb", "dumb");
}
