// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <string.h>

#include "board.h"
#include "lib/workload/workload.h"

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

/* If a package is missing, a row has the others' watts, and a flag. */
static void update_row(const struct board *board, struct row *row, const struct aet_snapshot *now,
		       const struct aet_group *group, const unsigned int *package_flags)
{
	int event = aet_snapshot_find_event(now, AET_ENERGY_EVENT);

	row->watts = NAN;
	row->shares = (struct shares){ NAN, NAN };
	row->flags = 0;
	for (size_t p = 0; p < board->topology.count; p++) {
		int package = board->topology.packages[p].id;
		struct power *power = &row->packages[p];
		struct aet_count step = aet_snapshot_delta(board->last, now, group, package,
							   AET_ENERGY_EVENT, &power->fallen);
		/* A held count catches up later, in an interval that it does not belong to. */
		bool steady = step.known && !(step.flags & AET_HELD) && event >= 0;
		double joules = steady ? aet_event_value(&now->events[event], step.value) : NAN;

		power->watts = joules / board->seconds;
		add_known(&row->watts, power->watts);
		add_known(&row->joules, joules);
		row->flags |= step.flags | (power->watts > 0 ? package_flags[p] : 0);
	}
	memmove(row->history, row->history + 1, sizeof(row->history) - sizeof(*row->history));
	row->history[HISTORY_LENGTH - 1] = row->watts;
	free(row->path);
	free(row->name);
	row->path = xstrdup(group->path);
	free(row->workload);
	row->workload = workload_of(group, board->following);
	row->name = strcmp(row->workload->kind, "group") ? xstrdup(row->workload->name) :
							   short_name(group);
	row->flags |= row->workload->shared ? AET_SHARED : 0;
}

static int compare_ids(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return (a->id > b->id) - (a->id < b->id);
}

/* The row of the last interval, which is left empty, or a new one. */
static struct row take_row(struct board *board, __u64 id)
{
	struct row row = { .id = id }, *old = NULL;

	if (board->nr_rows)
		old = bsearch(&row, board->rows, board->nr_rows, sizeof(row), compare_ids);
	if (old) {
		row = *old;
		*old = (struct row){ .id = id };
		return row;
	}
	row.packages = xcalloc(board->topology.count, sizeof(*row.packages));
	for (int i = 0; i < HISTORY_LENGTH; i++)
		row.history[i] = NAN;
	return row;
}

static void free_rows(struct board *board)
{
	for (size_t i = 0; i < board->nr_rows; i++) {
		free(board->rows[i].path);
		free(board->rows[i].name);
		free(board->rows[i].workload);
		free(board->rows[i].packages);
	}
	free(board->rows);
	board->rows = NULL;
	board->nr_rows = 0;
}

static void update_rows(struct board *board, const struct aet_snapshot *now,
			const unsigned int *package_flags)
{
	struct row *rows = xcalloc(now->nr_groups + 1, sizeof(*rows));
	size_t count = 0;

	if (strcmp(board->last->epoch, now->epoch))
		free_rows(board);
	for (size_t i = 0; i < now->nr_groups; i++) {
		const struct aet_group *group = aet_snapshot_group(now, i);

		if (group->removed && group->id != AET_REMOVED_ID)
			continue;
		rows[count] = take_row(board, group->id);
		update_row(board, &rows[count++], now, group, package_flags);
	}
	free_rows(board);
	board->rows = rows;
	board->nr_rows = count;
}

static void add_up(struct board *board)
{
	board->watts = NAN;
	for (size_t p = 0; p < board->topology.count; p++)
		board->package_watts[p] = NAN;
	for (size_t i = 0; i < board->nr_rows; i++) {
		const struct row *row = &board->rows[i];

		/* This one can read zero while nothing else is known. */
		if (row->id == AET_REMOVED_ID && !(row->watts > 0))
			continue;
		add_known(&board->watts, row->watts);
		for (size_t p = 0; p < board->topology.count; p++)
			add_known(&board->package_watts[p], row->packages[p].watts);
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
			if (lost_more(region, board->last->regions))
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

void board_update(struct board *board, struct aet_snapshot *snapshot)
{
	unsigned int package_flags[AET_MAX_PACKAGES] = {};

	if (board->last) {
		board->seconds = (snapshot->time - board->last->time) / 1e9;
		board->following = follow_is_running();
		flag_packages(board, snapshot->regions, package_flags);
		update_rows(board, snapshot, package_flags);
		add_up(board);
		free(board->banner);
		board->banner = choose_banner(board, package_flags);
		board_sort(board);
	}
	aet_snapshot_free(board->last);
	board->last = snapshot;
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
	int order = 0;

	if (board->tree && strcmp(a->workload->kind, b->workload->kind))
		return strcmp(a->workload->kind, b->workload->kind);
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
		if (board->filter && !workload_matches(board->rows[i].workload, board->filter))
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
	aet_snapshot_free(board->last);
	aet_close(board->aet);
}
