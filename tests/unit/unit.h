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

/* Each runs one file's tests, and returns how many failed. */
int test_board(void);
int test_energy(void);
int test_output(void);
int test_report(void);
int test_snapshot(void);
int test_snapshot_binary(void);
int test_statistics(void);

#endif
