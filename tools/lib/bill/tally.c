// SPDX-License-Identifier: GPL-2.0-only
#include <linkhash.h>

#include "lib/history/scan.h"
#include "payer.h"
#include "period.h"
#include "tally.h"

/* Of one piece of a history. */
struct tally {
	struct bill *bill;
	struct payers payers;
	struct coverage coverage;	/* if the bill reaches up to a meter */
	__s64 first_use, last_use;	/* of those that the filters want */
	bool has_rows, has_meter;
	size_t bar;

	/* Of the row in hand. */
	__s64 start, end;
	struct sharer *sharers;
	struct payer **of;
	size_t count, room;
	__s64 rates[NR_TARIFFS];
	bool priced;
};

static void add_sharer(struct tally *tally, const struct usage *usage)
{
	struct payer *payer = payers_get(&tally->payers, usage->workload);

	if (tally->count == tally->room) {
		tally->room = 2 * tally->room + 1;
		tally->sharers = allocated(reallocarray(tally->sharers, tally->room,
							sizeof(*tally->sharers)));
		tally->of = allocated(reallocarray(tally->of, tally->room, sizeof(*tally->of)));
	}
	tally->of[tally->count] = payer;
	tally->sharers[tally->count++] = (struct sharer){
		.portion.energy = usage->energy, .role = payer->role,
		.reserved = usage->existed_ms * payer->size,
	};
}

static bool meter_has_gap(const struct tally *tally)
{
	enum gap_cause cause = tally->bill->request->meter == METER_WALL ? GAP_WALL_UNREAD :
									   GAP_PLATFORM_UNREAD;

	for (size_t i = 0; i < tally->coverage.nr_gaps; i++) {
		const struct gap *gap = &tally->coverage.gaps[i];

		if (gap->cause == cause && gap->start < tally->end && gap->end > tally->start)
			return true;
	}
	return false;
}

static void reach_meter(struct tally *tally, struct meters meters)
{
	__u64 meter = tally->bill->request->meter == METER_WALL ? meters.wall : meters.platform;
	__u64 counted = 0;

	for (size_t i = 0; i < tally->count; i++)
		counted += portion_total(&tally->sharers[i].portion);
	tally->has_meter |= meter > 0;
	/* What was counted was drawn, though the meter missed it. */
	if ((!meter && counted) || meter_has_gap(tally)) {
		tally->bill->unmetered += tally->end - tally->start;
		meter = MAX(meter, counted);
	}
	if (meter && !counted)
		add_sharer(tally, &(struct usage){ .workload = IDLE_NUMBER });
	if (meter)
		share_meter(tally->sharers, tally->count, meter);
}

static void share_out(struct tally *tally, const struct history_row *row)
{
	const struct request *request = tally->bill->request;
	__s64 seconds = tally->end - tally->start;

	if (request->idle == IDLE_BY_USE)
		share_idle_by_use(tally->sharers, tally->count);
	if (request->idle == IDLE_BY_SIZE) {
		share_idle_by_size(tally->sharers, tally->count, row->cpus * 1000000ULL * seconds);
		tally->bill->unsized += row->cpus ? 0 : seconds;
	}
	if (request->spread_services)
		share_services(tally->sharers, tally->count);
	if (request->meter)
		reach_meter(tally, row->meters);
}

/* Only for use that is billed, so a file need not cover any other time. */
static void look_up_rates(struct tally *tally)
{
	const struct tariff *tariffs = tally->bill->request->tariffs;

	for (int kind = 0; kind < NR_TARIFFS; kind++) {
		if (tariffs[kind].nr_rates)
			fleet_fail(tally->bill->fleet,
				   tariff_mean(&tariffs[kind], tally->start, tally->end,
					       &tally->rates[kind]));
	}
	tally->priced = true;
}

static void charge(struct tally *tally, struct line *line, const struct portion *portion)
{
	__s64 core = portion->energy.core, all = portion_total(portion);

	if (!tally->priced)
		look_up_rates(tally);
	portion_add(&line->amounts.portion, portion);
	for (int kind = 0; kind < NR_TARIFFS; kind++) {
		line->amounts.charges[kind].core += (__int128_t)core * tally->rates[kind];
		line->amounts.charges[kind].all += (__int128_t)all * tally->rates[kind];
	}
	if (tally->bill->nr_bars)
		line_add_slice(line, (struct slice){ tally->bar, core, all });
}

/* Whether a row of format 1 lies in more than one of the reader's hours, or days. */
static bool lies_across(const struct history_row *row, const char *format)
{
	return row->end - row->start > QUARTER_HOUR &&
	       strcmp(format_moment(row->start, format).text,
		      format_moment(row->end - 1, format).text);
}

static void begin_row(struct tally *tally, const struct history_row *row)
{
	struct bill *bill = tally->bill;
	__s64 middle = row->start + (row->end - row->start) / 2;
	bool is_minute = row->end - row->start < QUARTER_HOUR;

	/* A minute is priced as its quarter hour is, into which it will be summed. */
	tally->start = is_minute ? quarter_of(row->start) : row->start;
	tally->end = is_minute ? tally->start + QUARTER_HOUR : row->end;
	tally->count = 0;
	tally->priced = false;
	tally->has_rows = true;
	payers_move_to(&tally->payers, middle);
	while (tally->bar + 1 < bill->nr_bars && bill->bars[tally->bar + 1] <= middle)
		tally->bar++;
	bill->meters.platform += row->meters.platform;
	bill->meters.wall += row->meters.wall;
	bill->grain = MAX(bill->grain, row->end - row->start);
	bill->has_foreign_days |= lies_across(row, "%F");
}

static void take_row(struct tally *tally, const struct history_row *row)
{
	struct bill *bill = tally->bill;

	begin_row(tally, row);
	for (size_t i = 0; i < row->nr_usages; i++)
		add_sharer(tally, &row->usages[i]);
	share_out(tally, row);
	for (size_t i = 0; i < tally->count; i++) {
		const struct portion *portion = &tally->sharers[i].portion;
		unsigned int flags = i < row->nr_usages ? row->usages[i].flags : 0;
		struct line *line;

		if (!portion_total(portion) && !portion->meter &&
		    (!flags || energy_total(row->usages[i].energy)))
			continue;
		line = payers_line(&tally->payers, tally->of[i]);
		if (!line)
			continue;
		charge(tally, line, portion);
		line->flags |= flags | (portion->energy.core_estimated ? AET_ESTIMATED : 0);
	}
	if (!tally->priced)
		return;
	tally->first_use = MIN(tally->first_use, row->start);
	tally->last_use = MAX(tally->last_use, row->end);
	if (bill->layout.finest_time == FIELD_HOUR && lies_across(row, "%F %H %z"))
		fleet_fail(bill->fleet, xasprintf("%s has only one row for the %s from %s; %s",
						  tally->payers.history->path,
						  format_duration(row->end - row->start).text,
						  format_moment(row->start, "%F %R").text,
						  "report by day, or on a later period"));
}

static void take_rows(struct tally *tally, __s64 since, __s64 until)
{
	struct history_scan scan __free(history_scan) =
		history_scan(tally->payers.history, since, until);
	struct history_row quarter = {};
	const struct history_row *row;

	do {
		row = tally->bill->fleet->error ? NULL : history_next_row(&scan);
		if (quarter.end && (!row || row->start >= quarter.end)) {
			take_row(tally, &quarter);
			free_row(&quarter);
			quarter = (struct history_row){};
		}
		/* Minutes are shared out as the quarter hour that they will be summed into. */
		if (row && row->end - row->start < QUARTER_HOUR &&
		    request_shares_out(tally->bill->request)) {
			quarter.start = quarter_of(row->start);
			quarter.end = quarter.start + QUARTER_HOUR;
			row_merge(&quarter, row);
		} else if (row) {
			take_row(tally, row);
		}
	} while (row);
}

static void take_piece(struct tally *tally, struct lh_table *lines, const struct piece *piece,
		       const char *host)
{
	struct bill *bill = tally->bill;
	const struct request *request = bill->request;
	struct history *history = fleet_open(bill->fleet, piece->source);
	__s64 since, until;

	if (!history)
		return;
	/* Each history's own, as rows of format 1 differ from host to host. */
	since = MAX(MAX(period_boundary(request, history, request->since), bill->since),
		    piece->since);
	until = MIN(MIN(period_boundary(request, history, request->until), bill->until),
		    piece->until);
	if (since >= until)
		return;
	tally->bar = 0;
	tally->payers = payers_new(bill, lines, history, host);
	if (request->meter)
		tally->coverage = history_coverage(history, since, until, request->now);
	take_rows(tally, since, until);
	free_coverage(&tally->coverage);
	tally->coverage = (struct coverage){};
	free_payers(&tally->payers);
}

void bill_tally(struct bill *bill)
{
	struct tally tally = { .bill = bill, .first_use = LLONG_MAX, .last_use = LLONG_MIN };
	struct lh_table *lines = line_index_new();
	struct fleet *fleet = bill->fleet;

	for (struct server *server = fleet->servers; server < fleet->servers + fleet->nr_servers;
	     server++) {
		tally.has_rows = false;
		tally.has_meter = false;
		for (size_t i = 0; i < server->nr_pieces; i++)
			take_piece(&tally, lines, &server->pieces[i], server->name);
		if (bill->request->meter && tally.has_rows && !tally.has_meter)
			fleet_fail(fleet, xasprintf("%s has no figure from that meter; %s",
						    server->name, "leave out --meter"));
	}
	if (period_is_of_jobs(bill->request)) {
		bill->since = MIN(tally.first_use, bill->until);
		bill->until = MAX(tally.last_use, bill->since);
	}
	lh_table_free(lines);
	free(tally.sharers);
	free(tally.of);
}
