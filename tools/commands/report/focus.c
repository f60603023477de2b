// SPDX-License-Identifier: GPL-2.0-only
#include "focus.h"
#include "lib/bill/figures.h"
#include "lib/bill/settle.h"
#include "lib/table/csv.h"
#include "lib/workload/labels.h"
#include "statement.h"

#define UNIT		"Kilowatt-Hours"
#define TAG_PREFIX	"aet/"

/* The columns and a line's cells are written by the same calls, so they cannot get out of step. */
struct writer {
	struct csv csv;
	bool is_header;
};

/* The same text in each of the @columns, which have spaces between them. Empty is null. */
static void put(struct writer *writer, const char *columns, const char *text, bool is_ours)
{
	if (writer->is_header)
		return csv_titles(&writer->csv, columns);
	for (const char *at = columns; at; at = strchr(at + 1, ' '))
		(is_ours ? csv_word : csv_name)(&writer->csv, text);
}

static void put_word(struct writer *writer, const char *columns, const char *text)
{
	put(writer, columns, text, true);
}

static void put_name(struct writer *writer, const char *columns, const char *raw)
{
	put(writer, columns, raw, false);
}

static void put_time(struct writer *writer, const char *columns, time_t time)
{
	struct phrase phrase;
	struct tm utc;

	strftime(phrase.text, sizeof(phrase.text), "%FT%TZ", gmtime_r(&time, &utc));
	put_word(writer, columns, phrase.text);
}

static void put_kwh(struct writer *writer, const char *columns, long double microjoules)
{
	put_word(writer, columns, format_fixed(microjoules / MICROJOULES_PER_KWH, 13).text);
}

/* Users' own tags have no prefix. */
static void add_labels(struct json_object *tags, const char *labels)
{
	const struct workload holder = { .values[ATTR_LABELS] = (char *)labels };

	char *list __free(malloc) = xstrdup(labels), *rest = list;

	for (char *label; (label = strsep(&rest, ","));) {
		const char *key = strsep(&label, "=");

		char *value __free(malloc) = workload_label(&holder, key);
		char *name __free(malloc) = text_escape(key);

		if (value && !starts_with(key, TAG_PREFIX))
			json_add(tags, name, json_text(value));
	}
}

/* A workload's id has all that identifies it, so no two rows have the same. */
static void put_resource(struct writer *writer, const struct bill *bill, const struct line *line)
{
	const struct layout *layout = &bill->layout;
	struct json_object *tags = json_object_new_object();

	char *id __free(malloc) = xasprintf("%s/%s", line_value(line, layout->host),
					    line_value(line, layout->workload));
	const char *kind = "";

	for (size_t i = layout->ends[TIER_KEY]; i < layout->ends[TIER_LATER]; i++) {
		const char *value = line_value(line, i);

		char *earlier __free(malloc) = NULL, *key __free(malloc) = NULL;

		if (!*value)
			continue;
		if (layout->fields[i].attribute == ATTR_KIND)
			kind = value;
		if (layout->fields[i].attribute == ATTR_LABELS)
			add_labels(tags, value);
		key = xasprintf(TAG_PREFIX "%s", layout->fields[i].name);
		json_add(tags, key, json_text(value));
		earlier = id;
		id = xasprintf("%s;%s=%s", earlier, layout->fields[i].name, value);
	}
	put_name(writer, "ResourceId", id);
	put_name(writer, "ResourceName", line_value(line, layout->workload));
	put_name(writer, "ResourceType", kind);
	put_word(writer, "Tags",
		 json_object_to_json_string_ext(tags, JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(tags);
}

static void put_own_columns(struct writer *writer, const struct bill *bill, const struct line *line)
{
	const char *host = line_value(line, bill->layout.host);
	const struct coverage *coverage = &bill->coverage;
	const struct amounts *amounts = &line->amounts;

	for (size_t i = 0; i < bill->fleet->nr_servers; i++) {
		if (!strcmp(bill->fleet->servers[i].name, host))
			coverage = &bill->fleet->servers[i].coverage;
	}
	put_name(writer, "x_Host", host);
	put_kwh(writer, "x_CoreKilowattHours", amounts->portion.energy.core);
	put_kwh(writer, "x_CoreEstimatedKilowattHours", amounts->portion.energy.core_estimated);
	put_word(writer, "x_CarbonGrams", !bill->request->tariffs[TARIFF_CARBON].nr_rates ? "" :
		 format_fixed(figure_value(bill, FIGURE_TOTAL_CO2, amounts), 6).text);
	put_word(writer, "x_RecordedPercent",
		 format_fixed(percent_of(coverage->recorded, coverage->elapsed, 3), 3).text);
	put_word(writer, "x_WholePercent",
		 format_fixed(percent_of(coverage->whole, coverage->elapsed, 3), 3).text);
}

static void put_line(struct writer *writer, const struct bill *bill, const struct line *line,
		     const char *issuer)
{
	const char *owner = line_value(line, bill->layout.owner);

	char *reference __free(malloc) = statement_reference(bill, owner);
	char *description __free(malloc) =
		xasprintf("Electricity for %s on %s", line_value(line, bill->layout.workload),
			  line_value(line, bill->layout.host));
	struct currency currency = request_currency(bill->request);

	put_word(writer, "BilledCost EffectiveCost ListCost ContractedCost",
		 format_fixed(money_value(currency, line->amounts.billed),
			      currency_decimals(currency)).text);
	put_word(writer, "BillingCurrency", currency.code);
	put_name(writer, "BillingAccountId BillingAccountName", owner);
	put_name(writer, "InvoiceId", reference);
	put_name(writer, "InvoiceIssuerName ProviderName PublisherName", issuer);
	put_time(writer, "BillingPeriodStart ChargePeriodStart", bill->since);
	put_time(writer, "BillingPeriodEnd ChargePeriodEnd", bill->until);
	put_word(writer, "ChargeCategory", "Usage");
	put_word(writer, "ChargeClass", "");
	put_name(writer, "ChargeDescription", description);
	put_word(writer, "ChargeFrequency", "Usage-Based");
	put_kwh(writer, "ConsumedQuantity PricingQuantity",
		figure_value(bill, FIGURE_TOTAL, &line->amounts));
	put_word(writer, "ConsumedUnit PricingUnit", UNIT);
	put_word(writer, "ServiceCategory", "Compute");
	put_word(writer, "ServiceSubcategory", "Other (Compute)");
	put_word(writer, "ServiceName", "Electricity");
	put_resource(writer, bill, line);
	put_own_columns(writer, bill, line);
	csv_end_row(&writer->csv);
}

void focus_write(struct bill *bill, const char *issuer)
{
	struct writer writer = { { stdout, "," }, .is_header = true };
	struct line *blank = line_of_others(&bill->layout);

	put_line(&writer, bill, blank, issuer);
	free_line(blank);
	writer.is_header = false;
	bill_sort_by_owner(bill);
	for (size_t i = 0; i < bill->nr_lines; i++)
		put_line(&writer, bill, bill->lines[i], issuer);
}
