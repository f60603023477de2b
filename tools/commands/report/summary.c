// SPDX-License-Identifier: GPL-2.0-only
#include "lib/bill/figures.h"
#include "lib/bill/remarks.h"
#include "summary.h"

static const struct column percent = { .type = COLUMN_AMOUNT, .exact_decimals = 3 };

static void add_period(struct json_object *object, __s64 since, __s64 until)
{
	json_add(object, "since", json_number(since));
	json_add(object, "until", json_number(until));
}

static void add_percent(struct json_object *object, const char *key, __u64 part, __u64 whole)
{
	json_add(object, key,
		 cell_json(&percent, (struct cell){ .number = percent_of(part, whole, 3) }));
}

static void add_coverage(struct json_object *parent, const struct coverage *coverage)
{
	struct json_object *object = json_add(parent, "coverage", json_object_new_object());
	bool any = coverage->since < coverage->until;

	json_add(object, "since", any ? json_number(coverage->since) : NULL);
	json_add(object, "until", any ? json_number(coverage->until) : NULL);
	json_add(object, "elapsed_seconds", json_number(coverage->elapsed));
	json_add(object, "recorded_seconds", json_number(coverage->recorded));
	json_add(object, "whole_seconds", json_number(coverage->whole));
	add_percent(object, "recorded_percent", coverage->recorded, coverage->elapsed);
	add_percent(object, "whole_percent", coverage->whole, coverage->elapsed);
}

static void add_servers(struct json_object *document, const struct fleet *fleet)
{
	struct json_object *hosts = json_add(document, "hosts", json_object_new_array());
	struct json_object *gaps = json_add(document, "gaps", json_object_new_array());

	for (const struct server *server = fleet->servers;
	     server < fleet->servers + fleet->nr_servers; server++) {
		struct json_object *object = json_append(hosts, json_object_new_object());

		json_add(object, "name", json_text(server->name));
		add_coverage(object, &server->coverage);
		for (size_t i = 0; i < server->coverage.nr_gaps; i++) {
			const struct gap *gap = &server->coverage.gaps[i];

			object = json_append(gaps, json_object_new_object());
			json_add(object, "cause", json_text(gap_causes[gap->cause].name));
			add_period(object, gap->start, gap->end);
			json_add(object, "host", json_text(server->name));
			json_add(object, "lost",
				 json_object_new_boolean(gap_causes[gap->cause].lost));
			json_add(object, "meaning", json_text(gap_causes[gap->cause].meaning));
		}
	}
}

/* In the unit of the cores' energy. */
static struct json_object *describe_meter(const struct figure *core, __u64 microjoules)
{
	const struct cell cell = { .number = microjoules * core->factor };

	return microjoules ? cell_json(&core->column, cell) : NULL;
}

static void add_totals(struct json_object *document, const struct bill *bill)
{
	const struct energy *energy = &bill->total.portion.energy;
	struct currency currency = request_currency(bill->request);
	struct figure figures[MAX_FIGURES];
	size_t count = bill_figures(bill, true, figures);
	struct json_object *total;

	json_add(document, "unit", json_text(figures->column.unit));
	json_add(document, "currency", *currency.code ? json_text(currency.code) : NULL);
	total = json_add(document, "total", json_object_new_object());
	for (struct figure *figure = figures; figure < figures + count; figure++)
		json_add(total, figure->column.name,
			 cell_json(&figure->column, figure_cell(bill, figure, &bill->total)));
	json_add(total, "flags", json_flags(bill->flags));
	add_percent(document, "measured_percent", energy->core ? energy->core -
		    energy->core_estimated : 1, energy->core ?: 1);
	json_add(document, "platform", describe_meter(figures, bill->meters.platform));
	json_add(document, "wall", describe_meter(figures, bill->meters.wall));
}

static struct json_object *describe_keys(const struct layout *layout)
{
	char *list __free(malloc) = xstrdup(layout->fields->name);

	for (size_t i = 1; i < layout->ends[TIER_KEY]; i++) {
		char *earlier __free(malloc) = list;

		list = xasprintf("%s,%s", earlier, layout->fields[i].name);
	}
	return json_text(list);
}

struct json_object *summary_json(const struct bill *bill, const char *options)
{
	struct json_object *document = json_document("report"), *array;
	struct remarks remarks __free(remarks) = {};

	json_add(document, "scope", json_text(WITH_SHARES));
	json_add(document, "by", describe_keys(&bill->layout));
	json_add(document, "options", json_text(options));
	add_period(document, bill->since, bill->until);
	add_coverage(document, &bill->coverage);
	add_totals(document, bill);
	add_servers(document, bill->fleet);
	remark_on_request(&remarks, bill);
	remark_on_records(&remarks, bill);
	array = json_add(document, "remarks", json_object_new_array());
	for (size_t i = 0; i < remarks.count; i++)
		json_append(array, json_text(remarks.all[i]));
	return document;
}
