// SPDX-License-Identifier: GPL-2.0-only
/* Usage: unit [FILE]: run every file's tests, or one's. SEED varies those that are random. */
#include "unit.h"

static struct suite {
	const char *file;
	const struct CMUnitTest *tests;
	size_t count;
} *suites;

static size_t nr_suites;

void suite_add(const char *file, const struct CMUnitTest *tests, size_t count)
{
	struct suite *suite = append(&suites, &nr_suites, sizeof(*suite));

	*suite = (struct suite){ file, tests, count };
}

int try_parse(struct aet_snapshot **snapshot, const char *text)
{
	char *copy __free(malloc) = xstrdup(text);

	for (char *space = copy; (space = strchr(space, ' '));)
		*space = '\t';
	return aet_snapshot_parse(copy, snapshot);
}

struct aet_snapshot *parse(const char *text)
{
	struct aet_snapshot *snapshot;

	assert_string_equal(try_parse(&snapshot, text) ? aet_error() : "", "");
	return snapshot;
}

int main(int argc, char **argv)
{
	int failures = 0;

	for (struct suite *suite = suites; suite < suites + nr_suites; suite++) {
		srand48(atol(getenv("SEED") ?: "1"));
		if (argc < 2 || !strcmp(argv[1], suite->file))
			failures += _cmocka_run_group_tests(suite->file, suite->tests, suite->count,
							    NULL, NULL);
	}
	return !!failures;
}
