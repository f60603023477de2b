// SPDX-License-Identifier: GPL-2.0-only
#include "figures.h"
#include "remarks.h"

/* Of each cause; the others are summed up. */
#define MAX_GAPS_NAMED	5
#define MAX_HOSTS_NAMED	4

static __printf(2, 3) void remark(struct remarks *remarks, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	*(char **)append(&remarks->all, &remarks->count, sizeof(char *)) = vformat(format, args);
	va_end(args);
}

char *bill_title(const struct bill *bill)
{
	size_t keys = bill->layout.ends[TIER_KEY], hosts = bill->fleet->nr_servers, size;
	size_t named = hosts > MAX_HOSTS_NAMED + 1 ? MAX_HOSTS_NAMED : hosts;
	char *title;
	FILE *out = allocated(open_memstream(&title, &size));

	for (size_t i = 0; i < keys; i++)
		fprintf(out, "%s%s", !i ? "Energy by " : i + 1 < keys ? ", " : " and ",
			bill->layout.fields[i].name);
	for (size_t i = 0; i < named; i++)
		fprintf(out, "%s%s", !i ? " on " : i + 1 < hosts ? ", " : " and ",
			bill->fleet->servers[i].name);
	if (named < hosts)
		fprintf(out, " and %zu more servers", hosts - named);
	fclose(out);
	return title;
}

char *describe_period(__s64 since, __s64 until)
{
	return xasprintf("%s to %s", format_moment(since, MOMENT_FORMAT).text,
			 format_moment(until, MOMENT_FORMAT).text);
}

static struct phrase format_percent(__u64 part, __u64 whole)
{
	long double percent = percent_of(part, whole, 1);
	struct phrase phrase = { "under 0.1%" };

	if (percent || !part)
		snprintf(phrase.text, sizeof(phrase.text), "%.4Lg%%", percent);
	return phrase;
}

char *describe_coverage(const struct coverage *coverage)
{
	char *period __free(malloc) = describe_period(coverage->since, coverage->until);
	struct phrase recorded = format_percent(coverage->recorded, coverage->elapsed);
	struct phrase whole = format_percent(coverage->whole, coverage->elapsed);
	bool differ = strcmp(recorded.text, whole.text);

	if (coverage->since >= coverage->until)
		return xstrdup("nothing");
	return xasprintf("%s, %s of the time%s%s", period, recorded.text,
			 differ ? "; no energy is lost in " : "", differ ? whole.text : "");
}

char *describe_gap(const struct gap *gap, const char *host)
{
	return xasprintf("%s from %s%s%s, %s", format_duration(gap->end - gap->start).text,
			 format_moment(gap->start, "%F %T").text, host ? " on " : "", host ?: "",
			 gap_causes[gap->cause].meaning);
}

static void remark_on_tariff(struct remarks *remarks, const struct bill *bill,
			     enum tariff_kind kind)
{
	const struct tariff *tariff = &bill->request->tariffs[kind];
	const char *unit = kind == TARIFF_CARBON ? "g" : tariff->currency.code;
	long double sum = figure_value(bill, kind ? FIGURE_TOTAL_CO2 : FIGURE_TOTAL_COST,
				       &bill->total);
	long double kwh = figure_value(bill, FIGURE_TOTAL, &bill->total) / MICROJOULES_PER_KWH;

	if (!tariff->nr_rates)
		return;
	remark(remarks, "At %s%.*Lg%s%s a kWh that %s %s%s.", tariff->path ? "a mean of " : "",
	       tariff->path ? 4 : 10,
	       tariff->path ? sum / (kwh ?: 1) : (long double)tariff->rates->value / RATE_ONE,
	       *unit ? " " : "", unit, kind == TARIFF_CARBON ? "is" : "costs",
	       kind == TARIFF_CARBON ? format_carbon(sum).text :
				       format_money(tariff->currency, bill->total.billed).text,
	       kind == TARIFF_CARBON ? " of CO2" : "");
}

void remark_on_totals(struct remarks *remarks, const struct bill *bill)
{
	const struct energy *energy = &bill->total.portion.energy;
	long double all = figure_value(bill, FIGURE_TOTAL, &bill->total);
	__u64 measured = energy->core - energy->core_estimated;

	if (!bill->nr_lines)
		return remark(remarks, "Nothing that was asked for is recorded in this period.");
	if (energy->core_estimated) {
		remark(remarks, "In all %s: %s in the cores, and %s shared out.",
		       format_energy_of(bill, all).text, format_energy_of(bill, energy->core).text,
		       format_energy_of(bill, all - energy->core).text);
		remark(remarks, "Of the cores' energy, %s was measured for its own row. %s %s",
		       format_percent(measured, energy->core).text, "The rest is estimated: it was",
		       "measured for a pool of workloads, and dealt out by CPU time.");
	} else {
		remark(remarks, "In all %s: %s measured in the cores, and %s shared out.",
		       format_energy_of(bill, all).text, format_energy_of(bill, measured).text,
		       format_energy_of(bill, all - measured).text);
	}
	remark_on_tariff(remarks, bill, TARIFF_PRICE);
	remark_on_tariff(remarks, bill, TARIFF_CARBON);
	if (bill->meters.platform)
		remark(remarks, "RAPL counted %s for the whole platform.",
		       format_energy_of(bill, bill->meters.platform).text);
	if (bill->meters.wall)
		remark(remarks, "The machine's power meter gave %s.",
		       format_energy_of(bill, bill->meters.wall).text);
}

static void remark_on_source(struct remarks *remarks, const struct tariff *tariff)
{
	const char *what = tariff->kind == TARIFF_PRICE ? "price" : "carbon intensity";
	const char *unit = tariff->kind == TARIFF_PRICE ? tariff->currency.code : "g";

	if (tariff->path)
		remark(remarks, "Each quarter hour has its own %s, from '%s' in the file %s.", what,
		       tariff->series, basename(tariff->path));
	else if (tariff->nr_rates)
		remark(remarks, "The %s is %.10Lg %s a kWh.", what,
		       (long double)tariff->rates->value / RATE_ONE, unit);
}

void remark_on_method(struct remarks *remarks, const struct bill *bill)
{
	static const char *const idle[] = {
		[IDLE_APART] = "Idle energy is not shared out.",
		[IDLE_BY_USE] = "Idle energy is shared out by what each workload used.",
		[IDLE_BY_SIZE] = "Idle energy is shared out by the CPUs that were reserved.",
	};
	const struct request *request = bill->request;

	remark(remarks, "The processor measures the energy of its cores. %s %s",
	       "The rest of the processor is shared out by core energy, and memory by traffic.",
	       "All sharing is within one quarter hour of one server.");
	remark(remarks, "%s", idle[request->idle]);
	if (request->spread_services)
		remark(remarks, "The server's own services are shared out by use.");
	if (request->meter)
		remark(remarks, "The rest of what the %s gave is shared out in proportion.",
		       request->meter == METER_WALL ? "power meter" : "platform's meter");
	if (request->pue)
		remark(remarks, "All energy is multiplied by %g, for cooling and other losses.",
		       (double)request->pue / PUE_ONE);
	remark_on_source(remarks, &request->tariffs[TARIFF_PRICE]);
	remark_on_source(remarks, &request->tariffs[TARIFF_CARBON]);
}

void remark_on_gaps(struct remarks *remarks, const struct bill *bill, const struct server *servers,
		    size_t count)
{
	struct {
		size_t count;
		__s64 unnamed;	/* seconds */
	} causes[NR_GAP_CAUSES] = {};

	for (const struct server *server = servers; server < servers + count; server++) {
		for (size_t i = 0; i < server->coverage.nr_gaps; i++) {
			const struct gap *gap = &server->coverage.gaps[i];

			char *text __free(malloc) = NULL;

			if (++causes[gap->cause].count > MAX_GAPS_NAMED) {
				causes[gap->cause].unnamed += gap->end - gap->start;
				continue;
			}
			text = describe_gap(gap, bill->fleet->nr_servers > 1 ? server->name : NULL);
			remark(remarks, "For %s.", text);
		}
	}
	for (int cause = 0; cause < NR_GAP_CAUSES; cause++) {
		if (causes[cause].count > MAX_GAPS_NAMED)
			remark(remarks, "For %s more, in %zu further gaps, %s.",
			       format_duration(causes[cause].unnamed).text,
			       causes[cause].count - MAX_GAPS_NAMED, gap_causes[cause].meaning);
	}
}

static bool was_moved(__s64 asked, __s64 taken)
{
	return asked != LLONG_MIN && asked != LLONG_MAX && llabs(taken - asked) >= MINUTE;
}

void remark_on_records(struct remarks *remarks, const struct bill *bill)
{
	const struct request *request = bill->request;

	char *period __free(malloc) = describe_period(bill->since, bill->until);

	if (was_moved(request->since, bill->since) || was_moved(request->until, bill->until))
		remark(remarks, "The period was moved to %s, to fit the rows that are kept.",
		       period);
	if (request->until <= request->now && request->now < bill->until + NAMING_GRACE)
		remark(remarks, "The period has only just ended, so late names may still come.");
	if (bill->grain > QUARTER_HOUR &&
	    (request_shares_out(request) || request->tariffs[TARIFF_PRICE].path ||
	     request->tariffs[TARIFF_CARBON].path))
		remark(remarks, "An earlier aet kept part of this period only by the %s. %s",
		       bill->grain > HOUR ? "day" : "hour",
		       "Each such time is shared out as a whole, and has its mean rate.");
	if (bill->has_foreign_days)
		remark(remarks, "An earlier aet kept part of this period in the days or %s",
		       "hours of another time zone. Each counts for the date on which most of it lies.");
	if (bill->unmetered)
		remark(remarks, "For %s the meter's figure is missing or not whole, %s",
		       format_duration(bill->unmetered).text,
		       "so the bill has at least what the processor counted.");
	if (bill->unsized)
		remark(remarks, "For %s no sizes are recorded, so idle energy is not shared out.",
		       format_duration(bill->unsized).text);
}

void remark_on_request(struct remarks *remarks, const struct bill *bill)
{
	const struct request *request = bill->request;
	const struct owners *owners = &request->owners;

	for (size_t i = 0; i < request->nr_filters; i++) {
		if (!request->filters[i].matched)
			remark(remarks, "%s matched nothing in this period.",
			       request->filters[i].typed);
	}
	for (size_t i = 0; i < owners->nr_rules; i++) {
		const struct rule *rule = &owners->rules[i];

		if (rule->distrusted >= 0)
			remark(remarks, "%s:%zu: the rule for %s passed over %s; %s '%s'.",
			       owners->path, rule->line, rule->owner,
			       "workloads whose users chose their names and labels",
			       "to take them in, fill in its column",
			       attributes[rule->distrusted].name);
		else if (!rule->used)
			remark(remarks, "%s:%zu: the rule for %s matched nothing in this period%s.",
			       owners->path, rule->line, rule->owner,
			       i ? " that an earlier rule had left" : "");
	}
}

void free_remarks(struct remarks *remarks)
{
	while (remarks->count)
		free(remarks->all[--remarks->count]);
	free(remarks->all);
	remarks->all = NULL;
}
