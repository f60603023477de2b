// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <string.h>

#include "board.h"

const char *const sort_key_names[NR_SORT_KEYS] = { "power", "energy", "name" };

/* "web", "gold/web", or "gold/" for a control group's own tasks. */
static char *short_name(const struct aet_group *group)
{
	const char *name = basename(group->path);
	char control[AET_PATH_SIZE];

	if (group->kind == AET_GROUP_CONTROL)
		return xasprintf("%s/", name);
	aet_path_control(group->path, control);
	if (strcmp(control, "/"))
		return xasprintf("%s/%s", control + 1, name);
	return xstrdup(*name == '(' ? group->path : name);
}

static void add_known(double *sum, double watts)
{
	if (!isnan(watts))
		*sum = (isnan(*sum) ? 0 : *sum) + watts;
}

static double watts_of(const struct step *step, bool known, __u64 microjoules)
{
	return known && step->continues ? microjoules * 1e3 / step->ns : NAN;
}

static void add_shares(struct shares *sum, const struct step *step, struct energy energy)
{
	add_known(&sum->package, watts_of(step, step->has_packages, energy.package));
	add_known(&sum->dram, watts_of(step, step->has_dram, energy.dram));
}

/* If a package is missing, a row has the others' watts, and a flag. */
static void add_step(const struct board *board, struct row *row, const struct step *step,
		     const struct step_row *used, const unsigned int *package_flags)
{
	const struct aet_snapshot *snapshot = step->accounts->snapshot;

	for (size_t p = 0, i = 0; p < board->topology.count; p++) {
		struct aet_count count = { .flags = AET_UNAVAILABLE };
		double watts;

		if (i < snapshot->nr_packages &&
		    snapshot->packages[i] == board->topology.packages[p].id)
			count = used->cores[i++];
		/* A held count catches up later, in an interval that it does not belong to. */
		watts = watts_of(step, count.known && !(count.flags & AET_HELD), count.value);
		add_known(&row->packages[p], watts);
		add_known(&row->watts, watts);
		add_known(&row->joules, watts * board->seconds);
		if (used->account->exists)
			row->flags |= count.flags | (watts > 0 ? package_flags[p] : 0);
	}
	if (step->continues && used->energy.core_estimated) {
		row->estimated += used->energy.core_estimated / 1e6;
		row->flags |= AET_ESTIMATED;
	}
	add_shares(&row->shares, step, used->energy);
	row->history[HISTORY_LENGTH - 1] = row->watts;
}

static int compare_ids(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return COMPARE(a->id, b->id);
}

/* With what the last interval's row of that id had, if there was one. It takes @workload over. */
static struct row new_row(struct board *board, __u64 id, const struct aet_group *group,
			  struct workload workload)
{
	struct row row = { .id = id, .workload = workload, .watts = NAN, .shares = { NAN, NAN } };
	const struct row *old = NULL;

	if (board->nr_rows)
		old = bsearch(&row, board->rows, board->nr_rows, sizeof(row), compare_ids);
	row.joules = old ? old->joules : 0;
	row.estimated = old ? old->estimated : 0;
	row.has_group = group && id != AET_REMOVED_ID;
	row.path = xstrdup(row.has_group ? group->path : workload_get(&workload, ATTR_NAME));
	row.name = group && workload_is(&workload, "group") ? short_name(group) :
		   xstrdup(workload_get(&workload, ATTR_NAME));
	for (int i = 0; i < HISTORY_LENGTH; i++)
		row.history[i] = old && i + 1 < HISTORY_LENGTH ? old->history[i + 1] : NAN;
	row.packages = xcalloc(board->topology.count, sizeof(*row.packages));
	for (size_t p = 0; p < board->topology.count; p++)
		row.packages[p] = id == IDLE_ROW_ID ? 0 : NAN;
	return row;
}

static void free_rows(struct board *board)
{
	for (size_t i = 0; i < board->nr_rows; i++) {
		free(board->rows[i].path);
		free(board->rows[i].name);
		free_workload(&board->rows[i].workload);
		free(board->rows[i].packages);
	}
	free(board->rows);
	board->rows = NULL;
	board->nr_rows = 0;
}

/* Those that have ended all go to the row of AET_REMOVED_ID, which is the first. */
static void update_rows(struct board *board, const struct step *step,
			const unsigned int *package_flags)
{
	const struct accounts *accounts = step->accounts;
	struct row *rows = xcalloc(accounts->count + 1, sizeof(*rows));
	size_t count = 0;

	if (!step->continues)
		free_rows(board);
	for (size_t i = 0; i < accounts->count; i++) {
		const struct account *account = &accounts->all[i];
		struct row *row = account->exists || !count ? &rows[count++] : rows;

		if (!row->name) {
			*row = new_row(board, account->id, account->group,
				       account_workload(accounts, account));
			row->is_followed = account->followed;
		}
		add_step(board, row, step, &step->rows[i], package_flags);
		board->has_estimates |= row->estimated > 0;
		if (account->id == AET_ROOT_ID && accounts->following)
			add_shares(&row->shares, step, step->idle);
	}
	if (!accounts->following && step->has_packages) {
		rows[count] =
			new_row(board, IDLE_ROW_ID, NULL, workload_named("system", IDLE_NAME));
		rows[count].watts = 0;
		add_shares(&rows[count++].shares, step, step->idle);
	}
	free_rows(board);
	board->rows = rows;
	board->nr_rows = count;
}

static void add_up(struct board *board)
{
	board->watts = NAN;
	board->shares = (struct shares){ NAN, NAN };
	for (size_t p = 0; p < board->topology.count; p++)
		board->package_watts[p] = NAN;
	for (size_t i = 0; i < board->nr_rows; i++) {
		const struct row *row = &board->rows[i];

		add_known(&board->shares.package, row->shares.package);
		add_known(&board->shares.dram, row->shares.dram);
		/* These can read zero while nothing else is known. */
		if ((row->id == AET_REMOVED_ID || row->id == IDLE_ROW_ID) && !(row->watts > 0))
			continue;
		add_known(&board->watts, row->watts);
		for (size_t p = 0; p < board->topology.count; p++)
			add_known(&board->package_watts[p], row->packages[p]);
	}
}

/* Sleepers are dealt a minute's energy at once, which must not make the total jump. */
static void add_waiting(struct board *board, const struct step *step)
{
	const struct accounts *accounts = step->accounts;

	for (size_t p = 0; step->continues && p < board->topology.count; p++) {
		int package = board->topology.packages[p].id;
		double rise = (double)accounts_waiting(accounts, package) -
			      accounts_waiting(&board->last, package), watts;

		if (!rise || isnan(board->package_watts[p]))
			continue;
		watts = rise * aet_event_value(&accounts->snapshot->events[accounts->event], 1) /
			board->seconds;
		board->package_watts[p] = fmax(0, board->package_watts[p] + watts);
		board->watts = fmax(0, board->watts + watts);
	}
}

static bool lost_more(const struct aet_region *region, const struct aet_regions *earlier)
{
	const struct aet_region *same;

	for (size_t i = 0; (same = aet_regions_get(earlier, i)); i++) {
		if (!strcmp(same->name, region->name))
			return region->data_losses > same->data_losses;
	}
	return false;
}

static void flag_packages(const struct board *board, const struct aet_regions *now,
			  unsigned int *flags)
{
	for (size_t i = 0; i < now->count; i++) {
		const struct aet_region *region = aet_regions_get(now, i);

		for (size_t p = 0; p < board->topology.count; p++) {
			if (board->topology.packages[p].id != region->package)
				continue;
			if (lost_more(region, board->last.snapshot->regions))
				flags[p] |= AET_DATA_LOSS;
			if (!strcmp(region->state, "stalled"))
				flags[p] |= AET_STALE;
		}
	}
}

static char *choose_banner(struct board *board, const unsigned int *flags)
{
	const struct aet_package *packages = board->topology.packages;

	for (size_t p = 0; p < board->topology.count; p++) {
		if (flags[p] & AET_DATA_LOSS) {
			board->lost_data = true;
			return xasprintf("Package %d is losing data: its figures are too low",
					 packages[p].id);
		}
	}
	for (size_t p = 0; p < board->topology.count; p++) {
		if (flags[p] & AET_STALE || isnan(board->package_watts[p]))
			return xasprintf("Package %d %s; run 'aet doctor'", packages[p].id,
					 flags[p] ? "has stopped updating" : "gives no counts");
	}
	return board->lost_data ? xstrdup("Data was lost earlier: the joules are too low") : NULL;
}

void board_update(struct board *board, const struct step *step, struct accounts *accounts)
{
	unsigned int package_flags[AET_MAX_PACKAGES] = {};

	if (board->last.snapshot) {
		board->seconds = step->ns / 1e9;
		board->platform_watts = watts_of(step, step->has_platform, step->platform);
		board->wall_watts = watts_of(step, step->has_wall, step->wall);
		flag_packages(board, accounts->snapshot->regions, package_flags);
		update_rows(board, step, package_flags);
		add_up(board);
		add_waiting(board, step);
		free(board->banner);
		board->banner = choose_banner(board, package_flags);
		board_sort(board);
	}
	free_accounts(&board->last);
	board->last = *accounts;
}

/* Greatest first, and what is unknown last. */
static int compare_sizes(double a, double b)
{
	return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a < b) - (a > b);
}

static int compare_shown(const void *left, const void *right, void *context)
{
	const struct row *a = *(const struct row **)left, *b = *(const struct row **)right;
	const struct board *board = context;
	int order = board->tree ? strcmp(row_kind(a), row_kind(b)) : 0;

	if (order)
		return order;
	if (board->sort_key == SORT_POWER)
		order = compare_sizes(a->watts, b->watts);
	else if (board->sort_key == SORT_ENERGY)
		order = compare_sizes(a->joules, b->joules);
	order = order ?: strverscmp(a->name, b->name);
	return board->reverse ? -order : order;
}

void board_sort(struct board *board)
{
	free(board->shown);
	board->shown = xcalloc(board->nr_rows, sizeof(*board->shown));
	board->nr_shown = 0;
	for (size_t i = 0; i < board->nr_rows; i++) {
		if (board->filter &&
		    !workload_matches(&board->rows[i].workload, ATTR_NAME, board->filter))
			continue;
		if (board->rows[i].id != AET_REMOVED_ID || board->rows[i].joules > 0)
			board->shown[board->nr_shown++] = &board->rows[i];
	}
	qsort_r(board->shown, board->nr_shown, sizeof(*board->shown), compare_shown, board);
}

void free_board(struct board *board)
{
	free_rows(board);
	free(board->shown);
	free(board->banner);
	free_mark(&board->mark);
	free_accounts(&board->last);
	aet_close(board->aet);
}
