// SPDX-License-Identifier: GPL-2.0-only
/* The rows of aet top. */
#include "commands/top/view.h"
#include "unit.h"

#define JOULE 262144

/* A second later: the joules of the root, of monitor group "a" with its state, and of id 0. */
static void tick(struct board *board, int root, const char *removed, const char *flags, int a,
		 int folded)
{
	char *row __free(malloc) =
		xasprintf("2 1 monitor 1 5 %s 0 %s /mon_groups/a %d\n", removed, flags, a * JOULE);
	char *text __free(malloc) =
		xasprintf(HEAD(0) "1 - control 0 5 - 0 - / %d\n0 - removed - 5 - 0 - - %d\n%s",
			  root * JOULE, folded * JOULE, a < 0 ? "" : row);
	struct accounts accounts = accounts_of(parse(text));
	struct mark mark = { .boot = "boot", .uptime = board->mark.uptime + NSEC_PER_SEC };
	struct step step __free(step) = step_between(&board->mark, &mark, &accounts);

	free_mark(&board->mark);
	board->mark = mark;
	board->topology.count = 1;
	board_update(board, &step, &accounts);
}

static void assert_rows(const struct board *board, const char *expected)
{
	char text[256], *end = stpcpy(text, format_watts(board->watts).text);

	for (size_t i = 0; i < board->nr_shown; i++)
		end += sprintf(end, ", %s %s", board->shown[i]->name,
			       format_watts(board->shown[i]->watts).text);
	assert_string_equal(text, expected);
}

static void a_removed_group_is_counted_once(void **state)
{
	struct board board __free(board) = {};

	tick(&board, 10, "-", "-", 100, 0);
	tick(&board, 11, "-", "-", 104, 0);
	assert_rows(&board, "5.00, a 4.00, (ungrouped) 1.00");
	tick(&board, 12, "9", "-", 106, 0);
	assert_rows(&board, "3.00, (removed) 2.00, (ungrouped) 1.00");
	tick(&board, 13, "", "", -1, 106);
	assert_rows(&board, "1.00, (ungrouped) 1.00, (removed) 0.00");
}

static void a_held_count_is_a_dash_and_no_spike(void **state)
{
	struct board board __free(board) = {};

	tick(&board, 10, "-", "-", 100, 0);
	tick(&board, 11, "-", "held", 100, 0);
	assert_rows(&board, "1.00, (ungrouped) 1.00, a -");
	tick(&board, 12, "-", "-", 108, 0);
	assert_rows(&board, "1.00, (ungrouped) 1.00, a -");
	tick(&board, 13, "-", "-", 112, 0);
	assert_rows(&board, "5.00, a 4.00, (ungrouped) 1.00");
}

static void a_count_that_falls_and_returns_is_no_spike(void **state)
{
	static const int joules[] = { 150, 100, 102, 156, 158 };
	static const char *const watts[] = { "", "-", "2.00", "-", "2.00" };
	struct board board __free(board) = {};

	for (size_t i = 0; i < ARRAY_SIZE(joules); i++) {
		tick(&board, 0, "-", "-", joules[i], 0);
		if (i)
			assert_string_equal(format_watts(board.rows[2].watts).text, watts[i]);
	}
}

UNIT_TESTS(cmocka_unit_test(a_removed_group_is_counted_once),
	   cmocka_unit_test(a_held_count_is_a_dash_and_no_spike),
	   cmocka_unit_test(a_count_that_falls_and_returns_is_no_spike));
