/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UNIT_H
#define UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "lib/base/base.h"

#define HEAD(seconds) \
	"version\t1\ntime\t" #seconds "000000000\nepoch\te\nevent\tcore_energy\tjoules\t18\n" \
	"columns\tid\tparent\tkind\trmid\tcreated\tremoved\tpackage\tflags\tpath\tcore_energy\n"

/* Spaces in @text stand for tabs. */
int try_parse(struct aet_snapshot **snapshot, const char *text);
struct aet_snapshot *parse(const char *text);

/* Unlike cmocka's own, this fails for NAN. */
#define assert_near(value, expected, margin) assert_true(fabsl((value) - (expected)) <= (margin))

/* Compares so that a failure shows the text. */
static inline void assert_contains(const char *text, const char *part)
{
	assert_string_equal(strstr(text, part) ? part : text, part);
}

void suite_add(const char *file, const struct CMUnitTest *tests, size_t count);

/* A file's tests. */
#define UNIT_TESTS(...)							\
	static const struct CMUnitTest tests[] = { __VA_ARGS__ };		\
	static __attribute__((__constructor__)) void add_tests(void)		\
	{									\
		suite_add(__FILE__, tests, ARRAY_SIZE(tests));			\
	}									\
	struct suite

#endif
