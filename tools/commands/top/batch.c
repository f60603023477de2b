// SPDX-License-Identifier: GPL-2.0-only
/* Frames of the board, one after another. */
#include <string.h>

#include "board.h"
#include "lib/table/csv.h"

static void add_line(const struct board *board, struct libscols_table *table, const struct row *row)
{
	char *workload __free(malloc) = describe_workload(board, row);
	struct libscols_line *line = table_add_line(table);
	int column = 0;

	table_set(line, column++, "%s", format_watts(row->watts).text);
	for (size_t p = 0; board->per_package && p < board->topology.count; p++)
		table_set(line, column++, "%s", format_watts(row->packages[p].watts).text);
	if (board->whole) {
		table_set(line, column++, "%s", format_watts(row->shares.package).text);
		table_set(line, column++, "%s", format_watts(row->shares.dram).text);
	}
	table_set(line, column++, "%s", format_share(board, row).text);
	table_set(line, column++, "%.1f", row->joules);
	table_set(line, column++, "%s%s", board->tree ? "  " : "", row->name);
	table_set(line, column, "%s", workload);
}

void batch_write_text(const struct board *board, const struct batch *batch)
{
	const char *columns[AET_MAX_PACKAGES + 8] = { ">WATTS" }, **column = columns + 1;

	char *total __free(malloc) = describe_total(board);
	char *scope __free(malloc) = describe_scope(board);
	struct libscols_table *table;
	char titles[AET_MAX_PACKAGES][16];

	for (size_t p = 0; board->per_package && p < board->topology.count; p++) {
		snprintf(titles[p], sizeof(titles[p]), ">S%d", board->topology.packages[p].id);
		*column++ = titles[p];
	}
	if (board->whole) {
		*column++ = ">+PKG";
		*column++ = ">+DRAM";
	}
	*column++ = ">SHARE";
	*column++ = ">JOULES";
	*column++ = "GROUP";
	*column = "WORKLOAD";
	printf("%s%s   (%s)\n", batch->frames ? "\n" : "", total, scope);
	if (board->banner)
		printf("! %s\n", board->banner);
	table = table_new(stdout, columns, true);
	for (size_t i = 0; i < board->nr_shown; i++) {
		char *kind __free(malloc) = describe_kind(board, i);

		/* In the column of the names. */
		if (kind)
			table_set(table_add_line(table), column - columns - 1, "%s", kind);
		add_line(board, table, board->shown[i]);
	}
	table_print(table);
}

static long double frame_time(const struct board *board)
{
	return board->last->realtime / 1e9L;
}

/* As aet export has it. */
static const char *path_of(const struct row *row)
{
	return row->id == AET_REMOVED_ID ? row->name : row->path;
}

static void put_titles(const struct board *board, struct csv *csv)
{
	csv_titles(csv, "time seconds group watts joules flags");
	for (size_t p = 0; board->per_package && p < board->topology.count; p++) {
		char *title __free(malloc) = xasprintf("S%d", board->topology.packages[p].id);

		csv_word(csv, title);
	}
	if (board->whole)
		csv_titles(csv, "package_share dram_share");
	csv_end_row(csv);
}

void batch_write_csv(const struct board *board, const struct batch *batch)
{
	struct csv csv = { .stream = stdout, .separator = batch->separator };

	if (batch->header && !batch->frames)
		put_titles(board, &csv);
	for (size_t i = 0; i < board->nr_shown; i++) {
		const struct row *row = board->shown[i];

		csv_number(&csv, frame_time(board), "");
		csv_number(&csv, board->seconds, "");
		csv_name(&csv, path_of(row));
		csv_number(&csv, row->watts, "");
		csv_number(&csv, row->joules, "");
		csv_word(&csv, format_flags(row->flags, "+").text);
		for (size_t p = 0; board->per_package && p < board->topology.count; p++)
			csv_number(&csv, row->packages[p].watts, "");
		if (board->whole) {
			csv_number(&csv, row->shares.package, "");
			csv_number(&csv, row->shares.dram, "");
		}
		csv_end_row(&csv);
	}
}

/* Of @row, or if that is NULL, of the machine. */
static void add_watts(const struct board *board, const struct row *row, struct json_object *object)
{
	json_add(object, "watts", json_number(row ? row->watts : board->watts));
	if (board->whole) {
		struct shares shares = row ? row->shares : board->shares;

		json_add(object, "package_share", json_number(shares.package));
		json_add(object, "dram_share", json_number(shares.dram));
	}
	object = json_add(object, "packages", json_object_new_object());
	for (size_t p = 0; p < board->topology.count; p++)
		json_add(object, format_exact(board->topology.packages[p].id).text,
			 json_number(row ? row->packages[p].watts : board->package_watts[p]));
}

void batch_write_json(const struct board *board, const struct batch *batch)
{
	struct json_object *frame = json_document("top"), *groups;

	(void)batch;
	json_add(frame, "time", json_number(frame_time(board)));
	json_add(frame, "seconds", json_number(board->seconds));
	json_add(frame, "warning", board->banner ? json_text(board->banner) : NULL);
	add_watts(board, NULL, frame);
	if (board->whole) {
		json_add(frame, "scope", json_text(WITH_SHARES));
		json_add(frame, "platform", json_number(board->platform_watts));
		json_add(frame, "wall", json_number(board->wall_watts));
	}
	groups = json_add(frame, "groups", json_object_new_array());
	for (size_t i = 0; i < board->nr_shown; i++) {
		struct json_object *object = json_append(groups, json_object_new_object());
		const struct row *row = board->shown[i];

		json_add(object, "path", json_text(path_of(row)));
		add_watts(board, row, object);
		json_add(object, "joules", json_number(row->joules));
		json_add(object, "flags", json_flags(row->flags));
		json_add(object, "kind", json_text(row->workload->kind));
		json_add(object, "name", json_text(row->workload->name));
	}
	json_print(stdout, frame, true);
}
