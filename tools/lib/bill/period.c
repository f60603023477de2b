// SPDX-License-Identifier: GPL-2.0-only
#include "lib/history/roster.h"
#include "lib/history/scan.h"
#include "period.h"

#define MAX_BARS 200

/* Too short to be made of quarter hours. */
static bool is_short(const struct request *request)
{
	return request->since != LLONG_MIN &&
	       MIN(request->until, request->now) - request->since < QUARTER_HOUR;
}

/* Half of a quarter hour would be shared out otherwise than the whole. */
static __s64 round_up(const struct request *request, struct history *history, __s64 time)
{
	return history_round_up(history, request_shares_out(request) ?
					 quarter_of(time + QUARTER_HOUR - 1) : time);
}

__s64 period_boundary(const struct request *request, struct history *history, __s64 time)
{
	__s64 next, grain;

	if (time == LLONG_MIN || time == LLONG_MAX)
		return time;
	grain = history_grain(history, time, time + 1);
	/* Minutes will be summed, and the quarter hour that has @time may still be growing. */
	if (grain <= QUARTER_HOUR && time <= request->now &&
	    (!is_short(request) || request_shares_out(request)))
		return quarter_of(time);
	next = round_up(request, history, time);
	/* A day of format 1 goes where its middle is, so that it keeps its date in any zone. */
	return grain > HOUR && next - time > grain / 2 ? next - grain : next;
}

bool period_is_of_jobs(const struct request *request)
{
	for (size_t i = 0; i < request->nr_filters; i++) {
		if (request->filters[i].condition.field.type == FIELD_JOB)
			return request->since == LLONG_MIN && request->until == LLONG_MAX;
	}
	return false;
}

/* To the days of the jobs that are asked for, which saves reading years for one. */
static void narrow_to_jobs(const struct request *request, struct history *history, __s64 *since,
			   __s64 *until)
{
	__s64 first = *until, last = *since;

	for (size_t i = 0; i < request->nr_filters; i++) {
		const struct condition *condition = &request->filters[i].condition;
		__s64 start = *since, end = *until;

		if (condition->field.type != FIELD_JOB)
			continue;
		if (!strpbrk(condition->pattern, "*?[\\:"))
			history_narrow(history, condition->pattern, &start, &end);
		first = start < end ? MIN(first, start) : first;
		last = start < end ? MAX(last, end) : last;
	}
	*since = first;
	*until = last;
}

/* So that a short period has the figures of its minutes or none, and never others. */
static void check_minutes(struct bill *bill, struct history *history)
{
	const struct request *request = bill->request;
	const char *cause = "overhead is shared out by the quarter hour";

	if (!request_shares_out(request)) {
		if (history_grain(history, request->since, request->until) <= MINUTE)
			return;
		cause = "the history has minutes only of its last two days";
	}
	fleet_fail(bill->fleet, xasprintf("the period is shorter than a quarter hour, and %s; %s",
					  cause, "choose a longer one"));
}

static void take_in(struct bill *bill, const struct piece *piece)
{
	struct history *history = fleet_open(bill->fleet, piece->source);
	const struct request *request = bill->request;
	__s64 since = request->since, until = request->until;

	if (!history)
		return;
	if (since == LLONG_MIN && piece->since == piece->until)
		return;
	since = since == LLONG_MIN ? piece->since : since;
	/* Past now, if the clock has been set back. */
	until = until == LLONG_MAX ? MAX(piece->until, request->now) : until;
	if (period_is_of_jobs(request) && !piece->source->postgres) {
		narrow_to_jobs(request, history, &since, &until);
		if (since >= until)
			return;
	}
	/* An end that is open must not cut a row. */
	if (request->since != LLONG_MIN)
		since = period_boundary(request, history, since);
	else
		since = history_round_down(history,
					   request_shares_out(request) ? quarter_of(since) : since);
	until = (request->until == LLONG_MAX ? round_up : period_boundary)(request, history, until);
	bill->since = MIN(bill->since, since);
	bill->until = MAX(bill->until, until);
	if (is_short(request) && request->since < request->until && request->until <= request->now)
		check_minutes(bill, history);
}

void period_close(struct bill *bill)
{
	const struct request *request = bill->request;

	bill->since = LLONG_MAX;
	bill->until = LLONG_MIN;
	for (size_t i = 0; i < bill->fleet->nr_servers; i++) {
		for (size_t piece = 0; piece < bill->fleet->servers[i].nr_pieces; piece++)
			take_in(bill, &bill->fleet->servers[i].pieces[piece]);
	}
	if (bill->until == LLONG_MIN)
		bill->until = request->until == LLONG_MAX ? request->now : request->until;
	if (request->since == LLONG_MIN)
		bill->since = MIN(bill->since, bill->until);
	bill->until = MAX(bill->since, bill->until);
}

void period_lay_out_bars(struct bill *bill)
{
	static const int lengths[] = { MINUTE, QUARTER_HOUR, HOUR, DAY };
	__s64 since = bill->until, until = bill->since, grain = 0;
	struct fleet *fleet = bill->fleet;

	for (size_t i = 0; i < fleet->nr_sources; i++) {
		struct history *history = fleet_open(fleet, &fleet->sources[i]);

		if (!history || fleet->sources[i].since == fleet->sources[i].until)
			continue;
		since = MAX(bill->since, MIN(since, fleet->sources[i].since));
		until = MIN(bill->until, MAX(until, fleet->sources[i].until));
		grain = MAX(grain, history_grain(history, bill->since, bill->until));
	}
	grain = MAX(grain, request_shares_out(bill->request) ? QUARTER_HOUR : 0);
	for (size_t i = 0; i < ARRAY_SIZE(lengths); i++) {
		bill->bar_seconds = lengths[i];
		if (lengths[i] >= grain && (until - since) / lengths[i] < MAX_BARS)
			break;
	}
	/* A wrong clock can have recorded days that are years apart. */
	bill->bar_seconds *= 1 + MAX(until - since, 0) / bill->bar_seconds / (3 * MAX_BARS);
	if (bill->bar_seconds >= DAY)
		since = local_day_start(since + (grain > HOUR ? grain / 2 : 0), 0);
	else
		since -= (since - local_day_start(since, 0)) % bill->bar_seconds;
	do {
		*(__s64 *)append(&bill->bars, &bill->nr_bars, sizeof(since)) = since;
		since = bill->bar_seconds < DAY ? since + bill->bar_seconds :
						  local_day_start(since, bill->bar_seconds / DAY);
	} while (since < until);
}
