// SPDX-License-Identifier: GPL-2.0-only
/*
 * Counters for Prometheus, which last through reboots.
 *
 * increase() cannot see what a series had at its first scrape, and for a short job that is
 * all. So a new one reads zero for a while. Its clock is the time that has been recorded,
 * in milliseconds, which never goes back.
 */
#include "sql.h"

#define ZERO_MS	(2 * MINUTE * 1000)
/* After its last use. If it comes back it starts at zero, as any counter may. */
#define KEPT_MS	(6 * HOUR * 1000)

#define CLOCK	"(SELECT clock FROM totals)"

void series_advance(struct history *history, const struct entry *entry)
{
	sql_run(history, "DELETE FROM series WHERE used < " CLOCK " - ?", NUMBER(KEPT_MS));
	sql_run(history, "UPDATE totals SET clock = clock + ?, platform = platform + ?,\n"
			 "wall = wall + ?", NUMBER((entry->end - entry->start) / NSEC_PER_MSEC),
		NUMBER(entry->meters.platform), NUMBER(entry->meters.wall));
}

void series_add(struct history *history, const struct use *use, __s64 workload)
{
	sql_run(history, "INSERT INTO series\n"
			 "VALUES (?, ?, ?, ?, ?, ?, ?, ?, " CLOCK ", " CLOCK ")\n"
			 "ON CONFLICT (workload, cgroup) DO UPDATE\n"
			 "SET shared = excluded.shared, used = excluded.used, " ADD_ENERGY,
		NUMBER(workload), ATTR(&use->workload, CGROUP), ATTR(&use->workload, POD),
		ATTR(&use->workload, CONTAINER), NUMBER(use->energy.core),
		NUMBER(use->energy.package), NUMBER(use->energy.dram),
		NUMBER(!!use->workload.flags));
}

/* Unless it has shown its counts, which can then not be taken back. */
void series_rename(struct history *history, const struct use *use, __s64 former, __s64 workload)
{
	sql_run(history, "UPDATE OR IGNORE series SET workload = ?, pod = ?, container = ?,\n"
			 "born = " CLOCK " WHERE workload = ? AND cgroup = ?\n"
			 "AND born > " CLOCK " - ?",
		NUMBER(workload), ATTR(&use->workload, POD), ATTR(&use->workload, CONTAINER),
		NUMBER(former), ATTR(&use->workload, CGROUP), NUMBER(ZERO_MS));
}

struct totals history_totals(struct history *history)
{
	sqlite3_stmt *row = sql_start(history, "SELECT platform, wall, realtime FROM totals, mark",
				      NUMBER(0));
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
		"SELECT shared, born <= " CLOCK " - ?, core, package, dram, series.*, workload.*\n"
		"FROM series JOIN workload ON id = workload", NUMBER(ZERO_MS));

	while (sql_next(history, row)) {
		struct workload workload __free(workload) = sql_workload(row);

		workload.flags = sql_number(row, 0) ? AET_SHARED : 0;
		take(context, &workload,
		     sql_number(row, 1) ? sql_energy(row, 2) : (struct energy){});
	}
}
