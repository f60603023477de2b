// SPDX-License-Identifier: GPL-2.0-only
/*
 * Counts as text, as the in-tree driver prints them. This does without
 * snprintf(), which would cost more than all the rest of reading a counter.
 */
#include <linux/bitops.h>
#include <linux/bits.h>

#include "counters/format.h"

static const u64 powers_of_ten[AET_INTEGER_SIZE] = {
	1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000,
	10000000000, 100000000000, 1000000000000, 10000000000000, 100000000000000,
	1000000000000000, 10000000000000000, 100000000000000000, 1000000000000000000,
	10000000000000000000ULL,
};

/* The floor of log10(2^bits), for up to 64 bits. */
static unsigned int bits_to_digits(unsigned int bits)
{
	return bits * 1233 >> 12;
}

static char *put_digits(char *to, u64 value, unsigned int digits)
{
	for (char *digit = to + digits; digit > to; value /= 10)
		*--digit = '0' + value % 10;
	return to + digits;
}

/* Write up to AET_INTEGER_SIZE digits and no NUL. Returns their end. */
char *aet_format_integer(char *to, u64 value)
{
	unsigned int digits = bits_to_digits(fls64(value));

	return put_digits(to, value, digits + (!value || value >= powers_of_ten[digits]));
}

/* Write a line of up to AET_COUNT_SIZE bytes and no NUL. Returns its length. */
size_t aet_format_count(char *to, u64 count, unsigned int fraction_bits)
{
	char *end = aet_format_integer(to, count >> fraction_bits);

	if (fraction_bits) {
		/* As 10^decimals > 2^bits, no two counts look alike and none rounds up to 1. */
		unsigned int decimals = bits_to_digits(fraction_bits) + 1;
		u64 fraction = (count & (BIT_ULL(fraction_bits) - 1)) * powers_of_ten[decimals];

		*end++ = '.';
		end = put_digits(end, (fraction + BIT_ULL(fraction_bits - 1)) >> fraction_bits,
				 decimals);
	}
	*end++ = '\n';
	return end - to;
}
