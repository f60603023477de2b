// SPDX-License-Identifier: GPL-2.0-only
/* The bill for programs: CSV and JSON. */
#include <string.h>

#include "bill.h"
#include "cli/error.h"
#include "lib/table/csv.h"

static struct phrase exact(const struct bill *bill, const struct bill_column *column,
			   struct amounts amounts)
{
	struct phrase phrase;

	snprintf(phrase.text, sizeof(phrase.text), "%.*Lf", column->decimals,
		 column_value(bill, column, amounts));
	return phrase;
}

static void put_csv_line(const struct bill *bill, struct csv *csv, const struct line *line,
			 const struct bill_column *columns, size_t count)
{
	const struct aet_workload *workload = line->workload;

	csv_name(csv, line->label);
	if (bill->request.by == BY_WORKLOAD || bill->request.by == BY_JOB) {
		csv_name(csv, workload ? workload->kind : "");
		csv_name(csv, workload ? workload->user : "");
		csv_name(csv, workload ? workload->pod_namespace : "");
	}
	for (size_t i = 0; i < count; i++)
		csv_word(csv, exact(bill, &columns[i], line->amounts).text);
	csv_word(csv, format_flags(line->amounts.flags, "+").text);
	csv_end_row(csv);
}

void bill_write_csv(struct bill *bill, FILE *out)
{
	struct csv csv = { .stream = out, .separator = bill->request.separator };
	struct bill_column columns[MAX_COLUMNS];
	size_t count = bill_columns(bill, true, columns);

	csv_word(&csv, grouping_names[bill->request.by]);
	if (bill->request.by == BY_WORKLOAD || bill->request.by == BY_JOB)
		csv_titles(&csv, "kind user namespace");
	for (size_t i = 0; i < count; i++) {
		char *title __free(malloc) =
			xasprintf("%s%s%s", columns[i].name, *columns[i].unit ? "_" : "",
				  columns[i].unit);

		csv_word(&csv, title);
	}
	csv_word(&csv, "flags");
	csv_end_row(&csv);
	for (size_t i = 0; i < bill->nr_lines; i++)
		put_csv_line(bill, &csv, bill->lines[i], columns, count);
	/* A table has no place for them. */
	if (bill->nr_gaps)
		warning("the period has %zu gap(s); leave out -x to see them", bill->nr_gaps);
}

static struct json_object *json_exact(const struct bill *bill, const struct bill_column *column,
				      struct amounts amounts)
{
	return json_object_new_double_s(column_value(bill, column, amounts),
					exact(bill, column, amounts).text);
}

static void add_amounts(const struct bill *bill, struct json_object *object, struct amounts amounts)
{
	struct bill_column columns[MAX_COLUMNS];
	size_t count = bill_columns(bill, true, columns);

	for (size_t i = 0; i < count; i++)
		json_add(object, columns[i].name, json_exact(bill, &columns[i], amounts));
	json_add(object, "flags", json_flags(amounts.flags));
}

static void add_period(struct json_object *object, __s64 since, __s64 until)
{
	json_add(object, "since", json_number(since));
	json_add(object, "until", json_number(until));
}

static struct json_object *describe_line(const struct bill *bill, const struct line *line)
{
	struct json_object *object = json_object_new_object();

	json_add(object, "name", json_text(line->label));
	if (line->workload) {
		json_add(object, "kind", json_text(line->workload->kind));
		json_add(object, "user", json_text(line->workload->user));
		json_add(object, "namespace", json_text(line->workload->pod_namespace));
	}
	add_amounts(bill, object, line->amounts);
	return object;
}

/* In the unit of the first column. */
static struct json_object *describe_meter(const struct bill *bill, const struct bill_column *core,
					  __u64 microjoules)
{
	const struct amounts amounts = { .energy.core = microjoules };

	return microjoules ? json_exact(bill, core, amounts) : NULL;
}

void bill_write_json(struct bill *bill, FILE *out)
{
	struct json_object *document = json_document("report"), *array, *object;
	struct bill_column columns[MAX_COLUMNS];

	bill_columns(bill, true, columns);
	json_add(document, "scope", json_text(WITH_SHARES));
	json_add(document, "by", json_text(grouping_names[bill->request.by]));
	json_add(document, "unit", json_text(columns->unit));
	add_period(document, bill->request.since, bill->request.until);
	add_amounts(bill, json_add(document, "total", json_object_new_object()), bill->total);
	json_add(document, "platform", describe_meter(bill, columns, bill->meters.platform));
	json_add(document, "wall", describe_meter(bill, columns, bill->meters.wall));
	array = json_add(document, "gaps", json_object_new_array());
	for (size_t i = 0; i < bill->nr_gaps; i++) {
		object = json_append(array, json_object_new_object());
		json_add(object, "cause", json_text(gap_words[bill->gaps[i].cause].name));
		add_period(object, bill->gaps[i].start, bill->gaps[i].end);
	}
	array = json_add(document, "rows", json_object_new_array());
	for (size_t i = 0; i < bill->nr_lines; i++)
		json_append(array, describe_line(bill, bill->lines[i]));
	json_print(out, document, false);
}
