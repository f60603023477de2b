// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "batch.h"
#include "cli/style.h"
#include "view.h"

/* A column for each package follows these, and then one for each attribute. */
enum {
	TIME, SECONDS, GROUP, PATH, WATTS, PACKAGES, PACKAGE_SHARE, DRAM_SHARE, SHARE, JOULES,
	ESTIMATED, FLAGS, LABEL, RUNNING, FIRST_PACKAGE
};

#define MAX_COLUMNS (FIRST_PACKAGE + AET_MAX_PACKAGES + NR_ATTRIBUTES)
#define WATTS_COLUMN(key, head) { .name = key, .title = head, .type = COLUMN_AMOUNT, .decimals = 2 }

static const struct column fixed_columns[FIRST_PACKAGE] = {
	[TIME] = { .name = "time", .type = COLUMN_COUNT },
	[SECONDS] = { .name = "seconds", .type = COLUMN_COUNT },
	[GROUP] = { .name = "group" },
	[PATH] = { .name = "path" },
	[WATTS] = WATTS_COLUMN("watts", NULL),
	[PACKAGES] = { .name = "packages", .type = COLUMN_OBJECT },
	[PACKAGE_SHARE] = WATTS_COLUMN("package_share", "+PKG"),
	[DRAM_SHARE] = WATTS_COLUMN("dram_share", "+DRAM"),
	[SHARE] = { .name = "share", .type = COLUMN_RIGHT },
	[JOULES] = { .name = "joules", .type = COLUMN_AMOUNT, .decimals = 1 },
	[ESTIMATED] = {
		.name = "core_estimated", .title = "ESTIMATED", .type = COLUMN_AMOUNT, .decimals = 1
	},
	[FLAGS] = { .name = "flags", .type = COLUMN_FLAGS },
	[LABEL] = { .name = "workload" },
	[RUNNING] = { .name = "running" },
};

/* Each format has an order of its own. To be freed. */
static char *usual_columns(const struct board *board, const struct column *packages,
			   enum table_format format)
{
	const char *shares = board->whole ? "package_share,dram_share" : "";
	char names[AET_MAX_PACKAGES * sizeof("S2147483647,")] = "", *end = names;

	for (size_t p = 0; board->per_package && p < board->topology.count; p++)
		end = stpcpy(stpcpy(end, packages[p].name), ",");
	if (format == TABLE_CSV)
		return xasprintf("time,seconds,group,watts,joules,flags,%s%s,core_estimated", names,
				 shares);
	if (format == TABLE_JSON)
		return xasprintf("path,watts,%s,packages,joules,core_estimated,flags,kind,name",
				 shares);
	return xasprintf("watts,%s%s,share,joules,%sworkload,running", names, shares,
			 board->has_estimates ? "core_estimated," : "");
}

static struct json_object *by_package(const struct board *board, const double *watts)
{
	struct json_object *object = json_object_new_object();

	for (size_t p = 0; p < board->topology.count; p++)
		json_add(object, format_exact(board->topology.packages[p].id).text,
			 json_number(watts[p]));
	return object;
}

static long double frame_time(const struct board *board)
{
	return board->last.snapshot->realtime / 1e9L;
}

static void add_row(const struct board *board, const struct table_style *style,
		    struct table *table, const struct row *row)
{
	char *label __free(malloc) =
		xasprintf(style->format == TABLE_TEXT && board->tree ? "  %s" : "%s", row->name);
	/* To list a group's tasks, resctrl walks every thread of the machine. */
	char *running __free(malloc) =
		strcasestr(style->columns, "running") ? describe_tasks(board, row) : NULL;
	struct phrase share = format_share(board, row);
	struct cell cells[MAX_COLUMNS] = {
		[TIME].number = frame_time(board), [SECONDS].number = board->seconds,
		[GROUP].text = row->is_followed ? row->name : row->path,
		[PATH].text = row->path, [WATTS].number = row->watts,
		[PACKAGES].object = by_package(board, row->packages),
		[PACKAGE_SHARE].number = row->shares.package,
		[DRAM_SHARE].number = row->shares.dram,
		[SHARE].text = share.text, [JOULES].number = row->joules,
		[ESTIMATED].number = row->estimated, [FLAGS].flags = row->flags,
		[LABEL].text = label, [RUNNING].text = running,
	}, *cell = cells + FIRST_PACKAGE;

	for (size_t p = 0; p < board->topology.count; p++)
		cell++->number = row->packages[p];
	for (int i = 0; i < NR_ATTRIBUTES; i++)
		cell++->text = workload_get(&row->workload, i);
	table_add_row(table, cells, LOOK_PLAIN);
}

/* In a tree, the line that heads a kind. */
static void add_heading(struct table *table, const char *heading)
{
	struct cell cells[MAX_COLUMNS] = {};

	for (int i = 0; i < MAX_COLUMNS; i++)
		cells[i] = (struct cell){ .text = i == LABEL ? heading : "", .number = NAN };
	table_add_row(table, cells, LOOK_BOLD);
}

static struct json_object *describe_frame(const struct board *board)
{
	struct json_object *frame = json_document("top");

	json_add(frame, "time", json_number(frame_time(board)));
	json_add(frame, "seconds", json_number(board->seconds));
	json_add(frame, "warning", board->banner ? json_text(board->banner) : NULL);
	json_add(frame, "watts", json_number(board->watts));
	json_add(frame, "packages", by_package(board, board->package_watts));
	if (board->whole) {
		json_add(frame, "scope", json_text(WITH_SHARES));
		json_add(frame, "package_share", json_number(board->shares.package));
		json_add(frame, "dram_share", json_number(board->shares.dram));
		json_add(frame, "platform", json_number(board->platform_watts));
		json_add(frame, "wall", json_number(board->wall_watts));
	}
	return frame;
}

static void put_head(const struct board *board, bool first)
{
	char *total __free(malloc) = describe_total(board);
	char *scope __free(malloc) = describe_scope(board);

	printf("%s%s   (%s)\n", first ? "" : "\n", total, scope);
	if (board->banner)
		printf("! %s\n", board->banner);
}

void batch_write(const struct board *board, struct table_style style, bool first)
{
	struct json_object *frame = style.format == TABLE_JSON ? describe_frame(board) : NULL;
	struct column columns[MAX_COLUMNS], *column;
	char names[AET_MAX_PACKAGES][sizeof("S2147483647")], *usual __free(malloc) = NULL;
	struct table *table;

	column = mempcpy(columns, fixed_columns, sizeof(fixed_columns));
	for (size_t p = 0; p < board->topology.count; p++) {
		snprintf(names[p], sizeof(names[p]), "S%d", board->topology.packages[p].id);
		*column++ = (struct column)WATTS_COLUMN(names[p], NULL);
	}
	for (int i = 0; i < NR_ATTRIBUTES; i++)
		*column++ = attribute_column(i, 0);
	style_check_columns(&style, columns, column - columns);
	usual = usual_columns(board, columns + FIRST_PACKAGE, style.format);
	style.columns = style.columns ?: usual;
	style.no_header |= style.format == TABLE_CSV && !first;
	if (style.format == TABLE_TEXT && !style.no_header)
		put_head(board, first);
	table = table_new(stdout, &style, columns, column - columns);
	for (size_t i = 0; i < board->nr_shown; i++) {
		char *heading __free(malloc) = describe_kind(board, i);

		if (heading && style.format == TABLE_TEXT)
			add_heading(table, heading);
		add_row(board, &style, table, board->shown[i]);
	}
	table_finish(table, frame, "groups");
	if (frame)
		json_print(stdout, frame, true);
}
