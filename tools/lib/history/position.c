// SPDX-License-Identifier: GPL-2.0-only
#include "packing.h"
#include "position.h"
#include "sql.h"

enum { KIND, PACKAGE, ID, VALUE, FLAGS, NR_COLUMNS };

void position_store(struct history *history, const struct position *position)
{
	const struct mark *mark = &position->mark;
	size_t size;

	__u64 *table __free(malloc) = xcalloc(mark->nr_counters + 1, NR_COLUMNS * sizeof(*table));
	void *data __free(malloc) = NULL;

	for (size_t i = 0; i < mark->nr_counters; i++) {
		const struct counter *counter = &mark->counters[i];
		__u64 *line = table + i * NR_COLUMNS;

		line[KIND] = counter->kind;
		line[PACKAGE] = zigzag(counter->package);
		line[ID] = counter->id;
		line[VALUE] = counter->at.value + counter->at.fallen;
		line[FLAGS] = counter->at.flags;
	}
	data = pack(table, mark->nr_counters, NR_COLUMNS, &size);
	sql_run(history, "REPLACE INTO position (rowid, boot, epoch, uptime, realtime, following,\n"
			 "orderly, sources, counters) VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?)",
		TEXT(mark->boot), TEXT(mark->epoch), NUMBER(mark->uptime), NUMBER(mark->realtime),
		NUMBER(mark->following), NUMBER(position->orderly), NUMBER(position->sources),
		BLOB(data, size));
}

static bool load_counters(struct mark *mark, const void *data, size_t size)
{
	size_t lines = 0;

	__u64 *table __free(malloc) = unpack(data, size, NR_COLUMNS, &lines);

	for (size_t i = 0; table && i < lines; i++) {
		const __u64 *line = table + i * NR_COLUMNS;

		mark_add(mark, (struct counter){
			.kind = line[KIND], .package = unzigzag(line[PACKAGE]), .id = line[ID],
			.at = { .value = line[VALUE], .flags = line[FLAGS] },
		});
	}
	mark_sort(mark);
	return table;
}

void position_read_head(struct position *position, sqlite3_stmt *row)
{
	struct mark *mark = &position->mark;

	snprintf(mark->boot, sizeof(mark->boot), "%s", sql_text(row, 0));
	snprintf(mark->epoch, sizeof(mark->epoch), "%s", sql_text(row, 1));
	mark->uptime = sql_number(row, 2);
	mark->realtime = sql_number(row, 3);
	mark->following = sql_number(row, 4);
	position->orderly = sql_number(row, 5);
}

struct position position_load(struct history *history)
{
	sqlite3_stmt *row = sql_start(history, "SELECT * FROM position LIMIT 1", NUMBER(0));
	struct position position = { .orderly = true };

	while (sql_next(history, row)) {
		const void *counters = sqlite3_column_blob(row, 7);

		position_read_head(&position, row);
		position.sources = sql_number(row, 6);
		if (!load_counters(&position.mark, counters, sqlite3_column_bytes(row, 7)))
			sql_damaged(history, "the counters' last position is unreadable");
	}
	return position;
}
