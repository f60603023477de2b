// SPDX-License-Identifier: GPL-2.0-only
/* Names and numbers as text. */
#include <locale.h>
#include <wchar.h>

#include "lib/base/format.h"
#include "unit.h"

static void names_stay_text(void **state)
{
	static const char *const cases[][2] = {
		{ "a b=\"c\"", "a b=\"c\"" },
		{ "café 能 🔋", "café 能 🔋" },
		{ "\\\t\n\033[2J\177", "\\134\\011\\012\\033[2J\\177" },
		{ "\302\233 \342\200\256", "\\302\\233 \\342\\200\\256" },
		{ "\377\300\257\355\240\200\303", "\\377\\300\\257\\355\\240\\200\\303" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char *text __free(malloc) = text_escape(cases[i][0]);

		assert_string_equal(text, cases[i][1]);
	}
}

static void any_bytes_become_utf8_and_come_back(void **state)
{
	assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
	for (int round = 0; round < 20000; round++) {
		char raw[9] = "", text[AET_ESCAPED_SIZE(8)];
		wchar_t wide[sizeof(text)];
		size_t length;

		for (int i = 0; i < 8; i++)
			raw[i] = lrand48() % 2 ? lrand48() : 0x80 + lrand48() % 64;
		aet_escape(text, raw);
		length = mbstowcs(wide, text, ARRAY_SIZE(wide));
		assert_in_range(length, 0, sizeof(text));
		while (length--)
			assert_true(wide[length] >= 0xa0 ||
				    (wide[length] >= ' ' && wide[length] < 127));
		aet_unescape(text);
		assert_string_equal(text, raw);
	}
}

static void quantities_have_sensible_units(void **state)
{
	assert_string_equal(format_quantity(0, "joules").text, "0.000 J");
	assert_string_equal(format_quantity(0.000004, "joules").text, "0.004 mJ");
	assert_string_equal(format_quantity(12345.6, "joules").text, "12.346 kJ");
	assert_string_equal(format_quantity(7e9, "joules").text, "7,000.000 MJ");
	assert_string_equal(format_quantity(-1234.5, "widgets").text, "-1,234.500 widgets");
	assert_string_equal(format_scaled(UINT64_MAX, scale_for(1, "cycles", true)).text,
			    "18,446,744,073,709,551,615");
	assert_string_equal(format_exact(UINT64_MAX).text, "18446744073709551615");
	assert_string_equal(format_exact(1 / 262144.0).text, "0.000003815");
	assert_contains(format_flags(~0U, ", ").text, "stale, incomplete");
}

UNIT_TESTS(cmocka_unit_test(names_stay_text),
	   cmocka_unit_test(any_bytes_become_utf8_and_come_back),
	   cmocka_unit_test(quantities_have_sensible_units));
