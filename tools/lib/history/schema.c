// SPDX-License-Identifier: GPL-2.0-only
#include "format-1.h"
#include "schema.h"
#include "series.h"
#include "sql.h"

#define LITERAL(text)	#text
#define STRING(macro)	LITERAL(macro)

/* Those that format 1 had already. */
#define TABLES_1 \
	"CREATE TABLE gap (cause TEXT, start INTEGER, end INTEGER);" \
	"CREATE INDEX gap_by_end ON gap (end);" \
	"CREATE TABLE totals (clock INTEGER, platform INTEGER, wall INTEGER);" \
	"INSERT INTO totals VALUES (0, 0, 0);"

#define TABLES_2 \
	"CREATE %1$s TABLE history (id TEXT, host TEXT, revision INTEGER,\n" \
	"reached INTEGER, behind INTEGER);" \
	"INSERT INTO history VALUES (lower(hex(randomblob(16))), '', 0, 0, 0);" \
	"CREATE %1$s TABLE period (start INTEGER PRIMARY KEY, seconds INTEGER,\n" \
	"revision INTEGER, cpus INTEGER, platform INTEGER, wall INTEGER, usages BLOB);" \
	"CREATE INDEX minutes ON period (start) WHERE seconds < 900;" \
	"CREATE INDEX period_by_revision ON period (revision);" \
	"CREATE %1$s TABLE roster (first INTEGER PRIMARY KEY, size INTEGER, lines BLOB);" \
	"CREATE %1$s TABLE roster_index (hash INTEGER, workload INTEGER,\n" \
	"first_day INTEGER, last_day INTEGER, PRIMARY KEY (hash, workload)) WITHOUT ROWID;" \
	"CREATE %1$s TABLE recorded (start INTEGER PRIMARY KEY, end INTEGER);" \
	"CREATE %1$s TABLE position (boot TEXT, epoch TEXT, uptime INTEGER, realtime INTEGER,\n" \
	"following INTEGER, orderly INTEGER, sources INTEGER, counters BLOB);"

static void create_2(struct history *history, bool in_place)
{
	char *script __free(malloc) = xasprintf(TABLES_2, in_place ? "" : "TEMP");

	sql_script(history, script);
}

static void from_1_to_2(struct history *history, bool in_place)
{
	create_2(history, in_place);
	format_1_convert(history);
	if (!in_place)
		return;
	series_migrate(history);
	sql_script(history, "DROP TABLE usage; DROP TABLE meters; DROP TABLE day;"
			    "DROP TABLE workload; DROP TABLE mark; DROP TABLE counter");
}

/* Each leads from the format of its index to the next. */
static void (*const migrations[HISTORY_FORMAT])(struct history *history, bool in_place) = {
	[1] = from_1_to_2,
};

void schema_upgrade(struct history *history, bool in_place)
{
	if (!history->format) {
		sql_script(history, "PRAGMA application_id = " STRING(HISTORY_APPLICATION) ";"
				    TABLES_1 SERIES_SCHEMA);
		create_2(history, true);
	}
	for (int format = history->format; format && format < HISTORY_FORMAT; format++)
		migrations[format](history, in_place);
	if (in_place)
		sql_script(history, "PRAGMA user_version = " STRING(HISTORY_FORMAT));
}
