// SPDX-License-Identifier: GPL-2.0-only
#include "chart.h"
#include "lib/bill/figures.h"
#include "lib/table/html.h"
#include "page.h"
#include "statement.h"

#define DATE_FORMAT "%F %R %Z"

char *statement_reference(const struct bill *bill, const char *owner)
{
	return xasprintf("%s/%s-%s", owner, format_moment(bill->since, "%Y%m%d").text,
			 format_moment(MAX(bill->since, bill->until - 1), "%Y%m%d").text);
}

static void put_head(const struct bill *bill, const char *owner, const char *issuer, FILE *out)
{
	char *title __free(malloc) = xasprintf("Energy statement for %s", owner);
	char *reference __free(malloc) = statement_reference(bill, owner);
	char *period __free(malloc) = xasprintf("%s to %s",
						format_moment(bill->since, DATE_FORMAT).text,
						format_moment(bill->until, DATE_FORMAT).text);

	page_begin(out, title);
	fputs("<dl>\n", out);
	if (issuer)
		page_put_fact(out, "From", issuer);
	page_put_fact(out, "Period", period);
	if (bill->until + NAMING_GRACE > bill->request->now)
		page_put_fact(out, "Provisional", "The records of this period are not closed yet.");
	page_put_fact(out, "Reference", reference);
	fputs("</dl>\n", out);
}

static void put_totals(const struct bill *bill, FILE *out)
{
	const struct tariff *tariffs = bill->request->tariffs;

	fprintf(out, "<div class=totals><p>Energy<b>%s</b>\n",
		format_energy_of(bill, figure_value(bill, FIGURE_TOTAL, &bill->total)).text);
	if (tariffs[TARIFF_PRICE].nr_rates)
		fprintf(out, "<p>Cost<b>%s</b>\n",
			format_money(tariffs[TARIFF_PRICE].currency, bill->total.billed).text);
	if (tariffs[TARIFF_CARBON].nr_rates)
		fprintf(out, "<p>CO₂<b>%s</b>\n",
			format_carbon(figure_value(bill, FIGURE_TOTAL_CO2, &bill->total)).text);
	fputs("</div>\n", out);
}

static void put_workloads(const struct bill *bill, FILE *out)
{
	static const struct table_style style = { TABLE_HTML };
	const struct layout *layout = &bill->layout;
	struct column columns[MAX_FIELDS + MAX_FIGURES];
	struct cell cells[ARRAY_SIZE(columns)] = {};
	struct figure figures[MAX_FIGURES];
	size_t count = bill_figures(bill, false, figures), fields = layout->nr_fields;
	struct table *table;

	for (size_t i = 0; i < fields; i++) {
		bool shown = i < layout->ends[TIER_SHOWN] || bill->tells_apart[i];

		columns[i] = (struct column){
			layout->fields[i].name, (int)i == layout->host ? "SERVER" : NULL,
			.formats = shown && (int)i != layout->owner ? IF_USED : 0
		};
	}
	/* A page has no room for each share of each workload. put_parts() has their sums. */
	for (size_t i = 0; i < count; i++) {
		columns[fields + i] = figures[i].column;
		if (figures[i].kind >= FIGURE_PACKAGE && figures[i].kind <= FIGURE_SHARED)
			columns[fields + i].formats = figures[i].kind == FIGURE_SHARED ? IN_ALL : 0;
	}
	fputs("<h2>Workloads</h2>\n<div class=summed>\n", out);
	table = table_new(out, &style, columns, fields + count);
	for (size_t row = 0; row <= bill->nr_lines; row++) {
		const struct line *line = row < bill->nr_lines ? bill->lines[row] : NULL;

		for (size_t i = 0; i < fields; i++)
			cells[i].text = line ? line_value(line, i) : i ? "" : "Total";
		for (size_t i = 0; i < count; i++)
			cells[fields + i] = figure_cell(bill, &figures[i],
							line ? &line->amounts : &bill->total);
		table_add_row(table, cells, LOOK_PLAIN);
	}
	table_finish(table, NULL, NULL);
	fputs("</div>\n", out);
}

static void put_notes(const struct bill *bill, FILE *out)
{
	for (size_t i = 0; i < bill->nr_lines; i++) {
		const struct line *line = bill->lines[i];

		char *text __free(malloc) = NULL;
		bool is_new = line->note;

		for (size_t earlier = i; is_new && earlier-- && bill->lines[earlier]->note;)
			is_new = bill->lines[earlier]->note != line->note;
		if (!is_new)
			continue;
		text = xasprintf("%s: %s.", line->values, line->note);
		html_put_element(out, "p", text);
	}
}

static void put_parts(const struct bill *bill, FILE *out)
{
	static const char *const words[] = {
		[FIGURE_CORE] = "in the cores that ran these workloads",
		[FIGURE_PACKAGE] = "shared out: the rest of the processors",
		[FIGURE_DRAM] = "shared out: memory",
		[FIGURE_IDLE] = "shared out: idle energy",
		[FIGURE_SERVICES] = "shared out: the servers' own services",
		[FIGURE_METER] = "shared out: the rest of the servers, up to their meters",
		[FIGURE_FACILITY] = "shared out: the facility",
	};

	fputs("<h2>What was measured, and what was shared out</h2>\n<dl class=parts>\n", out);
	for (enum figure_kind kind = 0; kind < ARRAY_SIZE(words); kind++) {
		long double energy = figure_value(bill, kind, &bill->total);

		if (words[kind] && energy)
			page_put_fact(out, format_energy_of(bill, energy).text, words[kind]);
	}
	fputs("</dl>\n", out);
}

static bool has_used(const struct bill *bill, const struct server *server)
{
	for (size_t i = 0; i < bill->nr_lines; i++) {
		if (!strcmp(line_value(bill->lines[i], bill->layout.host), server->name))
			return true;
	}
	return false;
}

static void put_servers(const struct bill *bill, FILE *out)
{
	const struct fleet *fleet = bill->fleet;
	struct remarks remarks = {};

	fputs("<h2>What was recorded</h2>\n<dl>\n", out);
	for (size_t i = 0; i < fleet->nr_servers; i++) {
		char *text __free(malloc) = NULL;

		if (!has_used(bill, &fleet->servers[i]))
			continue;
		text = describe_coverage(&fleet->servers[i].coverage);
		page_put_fact(out, fleet->servers[i].name, text);
		remark_on_gaps(&remarks, bill, &fleet->servers[i], 1);
	}
	fputs("</dl>\n", out);
	remark_on_records(&remarks, bill);
	page_put_remarks(out, &remarks);
}

static void put_rules(const struct owners *owners, const char *owner, FILE *out)
{
	for (const struct rule *rule = owners->rules; rule < owners->rules + owners->nr_rules;
	     rule++) {
		char *conditions __free(malloc) = NULL, *text __free(malloc) = NULL;

		if (!rule->used || strcmp(rule->owner, owner))
			continue;
		conditions = rule_describe(rule);
		text = xasprintf("Line %zu of %s puts on this statement: %s.", rule->line,
				 basename(owners->path), conditions);
		html_put_element(out, "p", text);
	}
}

/* A bill of those lines alone, from which no other owner's figure can reach the page. */
static struct bill excerpt(const struct bill *whole, struct line **lines, size_t count)
{
	struct bill bill = *whole;

	bill.lines = lines;
	bill.nr_lines = count;
	bill.total = (struct amounts){};
	bill.meters = (struct meters){};
	for (size_t i = 0; i < count; i++)
		amounts_add(&bill.total, &lines[i]->amounts);
	return bill;
}

void statement_write(const struct bill *whole, struct line **lines, size_t count,
		     const char *issuer, FILE *out)
{
	const char *owner = line_value(*lines, whole->layout.owner);
	const struct bill bill = excerpt(whole, lines, count);
	struct remarks remarks = {};

	put_head(&bill, owner, issuer, out);
	put_totals(&bill, out);
	chart_write(&bill, lines, count, out);
	put_workloads(&bill, out);
	put_notes(&bill, out);
	put_parts(&bill, out);
	remark_on_totals(&remarks, &bill);
	page_put_remarks(out, &remarks);
	put_servers(&bill, out);
	fputs("<h2>How it was worked out</h2>\n", out);
	remark_on_method(&remarks, &bill);
	page_put_remarks(out, &remarks);
	put_rules(&bill.request->owners, owner, out);
	page_end(out);
}
