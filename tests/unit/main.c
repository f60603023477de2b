// SPDX-License-Identifier: GPL-2.0-only
#include "unit.h"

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

int main(void)
{
	srand48(1);
	return !!(test_statistics() + test_snapshot() + test_output() + test_report() +
		  test_board() + test_energy() + test_snapshot_binary());
}
