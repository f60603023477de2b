// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each joule is added to one series, and never moves once it has been shown. So whatever gets
 * a series or loses it, no counter falls, and increase() over a tenant's series is right.
 *
 * increase() cannot see what a series had at its first scrape, and for a short job that is
 * all. So a new one reads zero for a while. It also extrapolates half a scrape interval past
 * a series' end, so none has a short life.
 *
 * Workloads have a limited number of places. Most are free, and each of the rest has a higher
 * price than the one before, so there is always one for a workload that is large enough.
 * One that cannot pay is added to its tenant's sum.
 *
 * The clock is the time that has been recorded, in milliseconds, which never goes back.
 */
#include <math.h>

#include "lib/base/prometheus.h"
#include "lib/workload/labels.h"
#include "series.h"
#include "sql.h"

#define ZERO_MS		(2 * MINUTE * 1000)
/* After its last use. If it comes back it starts at zero, as any counter may. */
#define KEPT_MS		(6 * HOUR * 1000)
#define LEAST_LIFE_MS	(HOUR * 1000)
/* Long enough for Prometheus to see a series' last value, and then that it has gone. */
#define NOTICE_MS	(5 * MINUTE * 1000)

/* A series takes one place, or more if its labels are longer than this. It bounds a scrape. */
#define OWN_BYTES	400
#define OWN_PLACES	2000
#define FREE_PLACES	1500
#define SUM_BYTES	100
#define SUM_PLACES	1500

/* In microjoules of core energy an hour. The last place costs some 700 watts. */
#define FIRST_PRICE		1000
#define PLACES_A_DOUBLING	16

#define SUM_NAME "(summed)"

/* The history stores these. */
enum state { OWN, SUM, ENDING };

/* What a sample brings for one workload. */
struct claim {
	const struct workload *workload;
	const char *labels;
	struct energy energy;
	double size;	/* in the unit of a price */
};

struct table {
	struct history *history;
	__s64 clock;
	double own_places, sum_places;	/* that are taken */
	size_t nr_ending;
};

/* As text_escape(), but systemd's own \xNN stays as it is, or cAdvisor's id would not match. */
static char *escape_cgroup(const char *raw)
{
	char *text = text_escape(raw);

	for (char *at = text; (at = strstr(at, "\\134x"));)
		memmove(at + 1, at + 4, strlen(at + 4) + 1);
	return text;
}

char *series_labels(const struct workload *workload)
{
	char *own __free(malloc) = labels_for_prometheus(workload);
	char *labels __free(malloc) = xstrdup("");

	for (int i = 0; i < NR_ATTRIBUTES; i++) {
		const char *raw = workload_get(workload, i);
		char *text, *value, *before = labels;

		if (!attributes[i].label || !*raw)
			continue;
		text = i == ATTR_CGROUP ? escape_cgroup(raw) : text_escape(raw);
		value = prometheus_quote(text);
		labels = xasprintf("%s%s%s=\"%s\"", before, *before ? "," : "",
				   attributes[i].label, value);
		free(before);
		free(value);
		free(text);
	}
	return xasprintf("%s%s", labels, own);
}

static const char *labels_of(struct entrant *entrant)
{
	entrant->labels = entrant->labels ?: series_labels(&entrant->workload);
	return entrant->labels;
}

static double places_for(const char *labels, size_t bytes)
{
	return (double)MAX(strlen(labels), bytes) / bytes;
}

static void count_places(struct table *table)
{
	sqlite3_stmt *row = sql_start(table->history, "SELECT state, labels FROM series",
				      NUMBER(0));

	while (sql_next(table->history, row)) {
		if (sql_number(row, 0) == SUM)
			table->sum_places += places_for(sql_text(row, 1), SUM_BYTES);
		else
			table->own_places += places_for(sql_text(row, 1), OWN_BYTES);
		table->nr_ending += sql_number(row, 0) == ENDING;
	}
}

/* Of the last of that many places. */
static double price(double places)
{
	if (places <= FREE_PLACES)
		return 0;
	return FIRST_PRICE * exp2((MIN(places, OWN_PLACES) - FREE_PLACES) / PLACES_A_DOUBLING);
}

/* What it would have used in the last hour at this sample's power, or in its life if shorter. */
static double size_of(const struct use *use)
{
	double seconds = MAX((double)(use->end - use->start) / NSEC_PER_SEC, 1);
	double age = MAX((double)use->end / NSEC_PER_SEC - use->born, seconds);

	return use->energy.core / seconds * MIN(age, HOUR);
}

/* Returns whether there is such a series, and it takes more. */
static bool add(const struct table *table, const char *labels, struct energy energy)
{
	sql_run(table->history,
		"UPDATE series SET core = core + ?1, package = package + ?2, dram = dram + ?3,\n"
		"core_estimated = core_estimated + ?4, ends = ?5 + ?6,\n"
		"first_estimate = ifnull(first_estimate, CASE WHEN ?4 THEN ?5 END)\n"
		"WHERE labels = ?7 AND state != ?8",
		NUMBER(energy.core), NUMBER(energy.package), NUMBER(energy.dram),
		NUMBER(energy.core_estimated), NUMBER(table->clock), NUMBER(KEPT_MS), TEXT(labels),
		NUMBER(ENDING));
	return table->history->error || sqlite3_changes(table->history->database->db);
}

/* Returns whether it is new. */
static bool create(const struct table *table, const struct workload *workload, const char *labels,
		   enum state state)
{
	sql_run(table->history,
		"INSERT OR IGNORE INTO series VALUES (?, ?, ?, ?, 0, 0, 0, 0, ?5, NULL, ?5)",
		TEXT(labels), TEXT(workload_get(workload, ATTR_KIND)),
		TEXT(workload_get(workload, ATTR_NAME)), NUMBER(state), NUMBER(table->clock));
	return !table->history->error && sqlite3_changes(table->history->database->db);
}

/* Take back what it used before its name was known, unless that has been shown. */
static struct energy take_former(const struct table *table, const struct use *use,
				 const char *present)
{
	const char *labels = use->former ? labels_of(use->former) : "";
	struct energy energy = {};
	sqlite3_stmt *row;

	if (!*labels || !strcmp(labels, present))
		return energy;
	row = sql_start(table->history, "SELECT core, package, dram, core_estimated FROM series\n"
					"WHERE labels = ? AND born > ?",
			TEXT(labels), NUMBER(table->clock - ZERO_MS));
	while (sql_next(table->history, row)) {
		energy = sql_energy(row, 0);
		energy.core_estimated = sql_number(row, 3);
	}
	if (energy_total(energy))
		sql_run(table->history, "DELETE FROM series WHERE labels = ?", TEXT(labels));
	return energy;
}

/* When there are too many tenants, too, it is added to its kind's. Kinds are few. */
static void add_to_sum(struct table *table, const struct claim *claim)
{
	static const enum attribute tenant[] = { ATTR_USER, ATTR_NAMESPACE, ATTR_ACCOUNT };
	struct workload of_kind __free(workload) =
		workload_named(workload_get(claim->workload, ATTR_KIND), SUM_NAME);
	struct workload of_tenant __free(workload) = workload_copy(&of_kind);
	char *labels __free(malloc) = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(tenant); i++)
		workload_set(&of_tenant, tenant[i], "%s", workload_get(claim->workload, tenant[i]));
	labels = series_labels(&of_tenant);
	if (add(table, labels, claim->energy))
		return;
	if (table->sum_places + places_for(labels, SUM_BYTES) > SUM_PLACES) {
		free(labels);
		labels = series_labels(&of_kind);
	}
	if (create(table, &of_kind, labels, SUM))
		table->sum_places += places_for(labels, SUM_BYTES);
	add(table, labels, claim->energy);
}

static void place(struct table *table, const struct claim *claim)
{
	double places = table->own_places + places_for(claim->labels, OWN_BYTES);

	if (places <= OWN_PLACES && claim->size >= price(places) &&
	    create(table, claim->workload, claim->labels, OWN))
		table->own_places = places;
	if (!add(table, claim->labels, claim->energy))
		add_to_sum(table, claim);
}

/* The smallest of those that could not pay today's price make room. */
static void end_smallest(const struct table *table)
{
	__s64 excess = table->own_places - FREE_PLACES - table->nr_ending;

	if (excess <= 0)
		return;
	sql_run(table->history,
		"UPDATE series SET state = ?1, ends = min(ends, ?2 + ?3) WHERE labels IN (\n"
		"SELECT labels FROM (SELECT labels, 3600e3 * core / (?2 - born) AS size\n"
		"FROM series WHERE state = ?4 AND born <= ?2 - ?5)\n"
		"WHERE size < ?6 ORDER BY size LIMIT ?7)",
		NUMBER(ENDING), NUMBER(table->clock), NUMBER(NOTICE_MS), NUMBER(OWN),
		NUMBER(LEAST_LIFE_MS), NUMBER(price(table->own_places)), NUMBER(excess));
}

static int largest_first(const void *left, const void *right)
{
	const struct claim *a = left, *b = right;

	return COMPARE(b->size, a->size);
}

static void place_all(struct table *table, struct claim *claims, size_t count)
{
	count_places(table);
	qsort(claims, count, sizeof(*claims), largest_first);
	for (size_t i = 0; i < count; i++)
		place(table, &claims[i]);
	end_smallest(table);
}

void series_add(struct history *history, const struct entry *entry)
{
	struct claim *unplaced __free(malloc) = NULL;
	struct table table = { history };
	size_t nr_unplaced = 0;

	sql_run(history, "UPDATE totals SET clock = clock + ?, platform = platform + ?,\n"
			 "wall = wall + ?", NUMBER(entry->ns / NSEC_PER_MSEC),
		NUMBER(entry->meters.platform), NUMBER(entry->meters.wall));
	table.clock = sql_run(history, "SELECT clock FROM totals", NUMBER(0));
	sql_run(history, "DELETE FROM series WHERE ends < ?", NUMBER(table.clock - NOTICE_MS));
	for (size_t i = 0; i < entry->nr_uses; i++) {
		const struct use *use = &entry->uses[i];
		struct claim claim;

		if (!energy_total(use->energy) && !use->former)
			continue;
		claim = (struct claim){
			&use->entrant->workload, labels_of(use->entrant), use->energy, size_of(use)
		};
		energy_add(&claim.energy, take_former(&table, use, claim.labels));
		if (energy_total(claim.energy) && !add(&table, claim.labels, claim.energy))
			*(struct claim *)append(&unplaced, &nr_unplaced, sizeof(claim)) = claim;
	}
	if (nr_unplaced)
		place_all(&table, unplaced, nr_unplaced);
}

/* It had no limit. Those that were used last keep their series, and the others' end. */
void series_migrate(struct history *history)
{
	double places = 0;
	sqlite3_stmt *row;

	sql_script(history, "ALTER TABLE series RENAME TO series_1;" SERIES_SCHEMA);
	row = sql_start(history, "SELECT core, package, dram, born, used, cgroup, pod, container,\n"
				 "kind, name, user, namespace FROM series_1\n"
				 "JOIN workload ON id = workload ORDER BY used DESC, core DESC",
			NUMBER(0));
	while (sql_next(history, row)) {
		struct workload workload __free(workload) = sql_workload(row);
		char *labels __free(malloc) = series_labels(&workload);
		struct table table = { history, sql_number(row, 3) };

		places += places_for(labels, OWN_BYTES);
		if (places > OWN_PLACES)
			continue;
		create(&table, &workload, labels, OWN);
		table.clock = sql_number(row, 4);
		add(&table, labels, sql_energy(row, 0));
	}
	sql_script(history, "DROP TABLE series_1");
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
			 void (*take)(void *context, const struct series *series), void *context)
{
	sqlite3_stmt *row;

	/* Its counters stand still until the recorder starts, which migrates it. */
	if (history->format == 1)
		return;
	row = sql_start(history,
			"SELECT labels, kind, name, born <= clock - ?1, core, package, dram,\n"
			"first_estimate NOTNULL, (first_estimate <= clock - ?1) * core_estimated\n"
			"FROM totals, series WHERE ends >= clock", NUMBER(ZERO_MS));
	while (sql_next(history, row)) {
		struct series series = {
			.labels = sql_text(row, 0), .kind = sql_text(row, 1),
			.name = sql_text(row, 2), .has_estimate = sql_number(row, 7),
		};

		if (sql_number(row, 3))
			series.energy = sql_energy(row, 4);
		series.energy.core_estimated = sql_number(row, 8);
		take(context, &series);
	}
}
