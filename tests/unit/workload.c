// SPDX-License-Identifier: GPL-2.0-only
/* Telling workloads apart, and picking them by a pattern. */
#include "lib/workload/workload.h"
#include "unit.h"

static void a_name_is_matched_as_it_is_printed_typed_or_globbed(void **state)
{
	static const char *const names[] = { "sync@east\\x2dwing.service", "a[1]\n", "\377*" };
	struct workload other __free(workload) = workload_named("scope", "sync@east-wing.service");

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct workload workload __free(workload) = workload_named("service", names[i]);
		char *printed __free(malloc) = text_escape(names[i]);
		char *with_kind __free(malloc) = xasprintf("service:%s", printed);

		assert_true(workload_matches(&workload, ATTR_NAME, names[i]));
		assert_true(workload_matches(&workload, ATTR_NAME, printed));
		assert_true(workload_matches(&workload, ATTR_NAME, with_kind));
		assert_false(workload_matches(&other, ATTR_NAME, printed));
		assert_int_equal(workload_matches(&workload, ATTR_NAME, "*\\134x2dw*"), !i);
		assert_false(workload_matches(&workload, ATTR_USER, "*"));
	}
}

static void only_what_identifies_tells_two_apart(void **state)
{
	struct workload web __free(workload) = workload_named("container", "web");

	for (int i = 0; i < NR_ATTRIBUTES; i++) {
		struct workload other __free(workload) = workload_copy(&web);

		workload_set(&other, i, "%s-2", workload_get(&other, i));
		assert_int_equal(workload_is_same(&web, &other), !attributes[i].identifies);
		assert_int_equal(attribute_find(attributes[i].name), i);
	}
}

UNIT_TESTS(cmocka_unit_test(a_name_is_matched_as_it_is_printed_typed_or_globbed),
	   cmocka_unit_test(only_what_identifies_tells_two_apart));
