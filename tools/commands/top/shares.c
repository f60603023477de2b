// SPDX-License-Identifier: GPL-2.0-only
/* The board's shares of the rest of the packages, and of DRAM. */
#include <math.h>
#include <string.h>

#include "board.h"
#include "lib/workload/workload.h"

static double watts_of(const struct step *step, bool known, __u64 microjoules)
{
	return known ? microjoules * 1e3 / step->ns : NAN;
}

static struct shares shares_of(const struct step *step, struct energy energy)
{
	return (struct shares){
		watts_of(step, step->has_packages, energy.package),
		watts_of(step, step->has_dram, energy.dram),
	};
}

/* board_update() has left room for it. */
static void add_idle_row(struct board *board, struct shares shares)
{
	const struct aet_workload idle = workload_named("system", IDLE_NAME);

	board->rows[board->nr_rows++] = (struct row){
		.id = IDLE_ROW_ID, .path = xstrdup(IDLE_NAME), .name = xstrdup(IDLE_NAME),
		.workload = workload_copy(&idle), .shares = shares,
		.packages = xcalloc(board->topology.count, sizeof(struct power)),
	};
}

void board_add_shares(struct board *board)
{
	struct step step __free(step) = step_take(board->aet, &board->mark, board->last, false);
	struct energy all = step.idle, removed = {};
	struct row *row = board->rows, *removed_row = NULL;

	if (!board->nr_rows)
		return;
	/* Both are in the order of their ids, and the removed groups have one row. */
	for (size_t i = 0; i < board->last->nr_groups; i++) {
		struct portion *portion = &step.portions[i];

		energy_add(&all, portion->energy);
		if (portion->group->id == AET_ROOT_ID && board->following)
			energy_add(&portion->energy, step.idle);
		if (!portion->group->exists)
			energy_add(&removed, portion->energy);
		if (row == board->rows + board->nr_rows || row->id != portion->group->id)
			continue;
		removed_row = row->id == AET_REMOVED_ID ? row : removed_row;
		row++->shares = shares_of(&step, portion->energy);
	}
	if (removed_row)
		removed_row->shares = shares_of(&step, removed);
	if (!board->following && step.has_packages)
		add_idle_row(board, shares_of(&step, step.idle));
	board->shares = shares_of(&step, all);
	board->platform_watts = watts_of(&step, step.has_platform, step.platform);
	board->wall_watts = watts_of(&step, step.has_wall, step.wall);
	board_sort(board);
}
