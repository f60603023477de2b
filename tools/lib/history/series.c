// SPDX-License-Identifier: GPL-2.0-only
/*
 * increase() cannot see what a series had at its first scrape, and for a short job that is
 * all. So a new one reads zero for a while. Its clock is the time that has been recorded,
 * in milliseconds, which never goes back.
 */
#include "roster.h"
#include "series.h"
#include "sql.h"

#define ZERO_MS	(2 * MINUTE * 1000)
/* After its last use. If it comes back it starts at zero, as any counter may. */
#define KEPT_MS	(6 * HOUR * 1000)

#define CLOCK	"(SELECT clock FROM totals)"
#define ATTR(workload, name) TEXT(workload_get(workload, ATTR_##name))

static void advance(struct history *history, const struct entry *entry)
{
	sql_run(history, "DELETE FROM series WHERE used < " CLOCK " - ?", NUMBER(KEPT_MS));
	sql_run(history, "UPDATE totals SET clock = clock + ?, platform = platform + ?,\n"
			 "wall = wall + ?", NUMBER(entry->ns / NSEC_PER_MSEC),
		NUMBER(entry->meters.platform), NUMBER(entry->meters.wall));
}

static void add_use(struct history *history, const struct use *use, __s64 workload)
{
	sql_run(history, "INSERT INTO series\n"
			 "VALUES (?, ?, ?, ?, ?, ?, ?, ?, " CLOCK ", " CLOCK ")\n"
			 "ON CONFLICT (workload, cgroup) DO UPDATE\n"
			 "SET shared = excluded.shared, used = excluded.used,\n"
			 "core = core + excluded.core, package = package + excluded.package,\n"
			 "dram = dram + excluded.dram",
		NUMBER(workload), ATTR(&use->workload, CGROUP), ATTR(&use->workload, POD),
		ATTR(&use->workload, CONTAINER), NUMBER(use->energy.core),
		NUMBER(use->energy.package), NUMBER(use->energy.dram),
		NUMBER(!!use->workload.flags));
}

/* Unless it has shown its counts, which can then not be taken back. */
static void rename_use(struct history *history, const struct use *use, __s64 former, __s64 workload)
{
	sql_run(history, "UPDATE OR IGNORE series SET workload = ?, pod = ?, container = ?,\n"
			 "born = " CLOCK " WHERE workload = ? AND cgroup = ?\n"
			 "AND born > " CLOCK " - ?",
		NUMBER(workload), ATTR(&use->workload, POD), ATTR(&use->workload, CONTAINER),
		NUMBER(former), ATTR(&use->workload, CGROUP), NUMBER(ZERO_MS));
}

void series_add(struct history *history, const struct entry *entry)
{
	__s64 now = entry->end / NSEC_PER_SEC;

	advance(history, entry);
	for (const struct use *use = entry->uses; use < entry->uses + entry->nr_uses; use++) {
		__s64 number = roster_enter(history, &use->workload, now, now);

		if (use->former.values[ATTR_KIND])
			rename_use(history, use, roster_enter(history, &use->former, now, now),
				   number);
		if (energy_total(use->energy))
			add_use(history, use, number);
	}
}

void series_migrate(struct history *history)
{
	sql_script(history, "DELETE FROM series WHERE workload NOT IN (SELECT id FROM workload)");
}

struct totals history_totals(struct history *history)
{
	sqlite3_stmt *row = sql_start(history, "SELECT platform, wall, realtime\n"
					       "FROM totals, position", NUMBER(0));
	struct totals totals = {};

	while (sql_next(history, row))
		totals = (struct totals){
			{ sql_number(row, 0), sql_number(row, 1) }, sql_number(row, 2)
		};
	return totals;
}

void history_each_series(struct history *history,
			 void (*take)(void *context, const struct workload *workload,
				      struct energy energy),
			 void *context)
{
	sqlite3_stmt *row = sql_start(history,
		"SELECT shared, born <= " CLOCK " - ?, core, package, dram,\n"
		"workload, cgroup, pod, container FROM series", NUMBER(ZERO_MS));

	while (sql_next(history, row)) {
		struct workload workload __free(workload) =
			history_workload(history, sql_number(row, 5));

		workload_set(&workload, ATTR_CGROUP, "%s", sql_text(row, 6));
		workload_set(&workload, ATTR_POD, "%s", sql_text(row, 7));
		workload_set(&workload, ATTR_CONTAINER, "%s", sql_text(row, 8));
		workload.flags = sql_number(row, 0) ? AET_SHARED : 0;
		take(context, &workload,
		     sql_number(row, 1) ? sql_energy(row, 2) : (struct energy){});
	}
}
