// SPDX-License-Identifier: GPL-2.0-only
#include <langinfo.h>
#include <math.h>

#include "cli/style.h"
#include "lib/bill/figures.h"
#include "rows.h"

#define BAR_WIDTH	20
#define MAX_COLUMNS	(MAX_FIELDS + MAX_FIGURES + 16)
#define ISO_MOMENT	"%FT%T%z"

/* Where a column's cells come from. */
struct origin {
	enum { FROM_FIELD, FROM_FIGURE, FROM_FLAGS, FROM_BAR, FROM_NOTE, FROM_BILL } kind;
	size_t index;
};

struct rows {
	const struct bill *bill;
	struct column columns[MAX_COLUMNS];
	struct origin origins[MAX_COLUMNS];
	struct cell cells[MAX_COLUMNS];
	size_t nr_columns;
	struct figure figures[MAX_FIGURES];
	size_t nr_figures;
	const char *blocks[2];	/* for what is shared out, and for the cores */
	struct phrase legend, recorded[2];
	long double longest;
};

static struct cell *add(struct rows *rows, struct column column, struct origin origin)
{
	rows->columns[rows->nr_columns] = column;
	rows->origins[rows->nr_columns] = origin;
	return &rows->cells[rows->nr_columns++];
}

static unsigned int formats_of(const struct bill *bill, size_t index)
{
	const struct layout *layout = &bill->layout;
	enum tier tier = layout_tier(layout, index);
	enum field_type type = layout->fields[index].type;

	/* JSON has the only key as "name". */
	if (tier == TIER_KEY && !strcmp(layout->fields[index].name, "name"))
		return IN_ALL & ~IN_JSON;
	if (tier == TIER_KEY && layout->ends[TIER_KEY] == 1 && type != FIELD_OWNER &&
	    type != FIELD_HOST)
		return IN_ALL & ~IN_JSON;
	if (tier <= TIER_SHOWN || bill->tells_apart[index])
		return IN_ALL;
	return tier == TIER_ASIDE ? 0 : IN_DATA;
}

static void add_field(struct rows *rows, size_t index)
{
	const char *name = rows->bill->layout.fields[index].name;

	add(rows, (struct column){ name, .formats = formats_of(rows->bill, index) },
	    (struct origin){ FROM_FIELD, index });
}

/* In the order of their table: the @wanted ones that are not keys. */
static void add_attributes(struct rows *rows, unsigned int wanted)
{
	const struct layout *layout = &rows->bill->layout;

	for (int attribute = 0; attribute < NR_ATTRIBUTES; attribute++) {
		for (size_t i = layout->ends[TIER_KEY]; i < layout->nr_fields; i++) {
			if (layout->fields[i].attribute == attribute && wanted & BIT(attribute))
				add_field(rows, i);
		}
	}
}

static void add_later_fields(struct rows *rows)
{
	const struct layout *layout = &rows->bill->layout;

	for (size_t i = layout->ends[TIER_KEY]; i < layout->nr_fields; i++) {
		if (layout->fields[i].attribute < 0)
			add_field(rows, i);
	}
	add_attributes(rows, ~FIRST_ATTRIBUTES);
}

static void add_figures(struct rows *rows, bool first, bool later)
{
	for (size_t i = 0; i < rows->nr_figures; i++) {
		if (rows->figures[i].is_first ? first : later)
			add(rows, rows->figures[i].column, (struct origin){ FROM_FIGURE, i });
	}
}

/* CSV has no head, so every row says what is covered. */
static void add_coverage(struct rows *rows)
{
	const struct coverage *coverage = &rows->bill->coverage;
	struct column text = { .formats = IN_CSV };
	struct column percent = { .type = COLUMN_AMOUNT, .formats = IN_CSV, .exact_decimals = 3 };
	const struct origin origin = { FROM_BILL };

	rows->recorded[0] = format_moment(coverage->since, ISO_MOMENT);
	rows->recorded[1] = format_moment(coverage->until, ISO_MOMENT);
	text.name = "recorded_since";
	add(rows, text, origin)->text = rows->recorded[0].text;
	text.name = "recorded_until";
	add(rows, text, origin)->text = rows->recorded[1].text;
	percent.name = "recorded_percent";
	add(rows, percent, origin)->number = percent_of(coverage->recorded, coverage->elapsed, 3);
	percent.name = "whole_percent";
	add(rows, percent, origin)->number = percent_of(coverage->whole, coverage->elapsed, 3);
	text.name = "currency";
	if (rows->bill->request->tariffs[TARIFF_PRICE].nr_rates)
		add(rows, text, origin)->text = rows->bill->request->tariffs->currency.code;
}

static void add_bars(struct rows *rows, bool measure)
{
	const struct bill *bill = rows->bill;
	bool unicode = !strcmp(nl_langinfo(CODESET), "UTF-8");

	rows->blocks[0] = unicode ? "░" : "-";
	rows->blocks[1] = unicode ? "█" : "#";
	snprintf(rows->legend.text, sizeof(rows->legend.text), "%s cores  %s shared out",
		 rows->blocks[1], rows->blocks[0]);
	add(rows, (struct column){ "bar", rows->legend.text, .formats = BIT(TABLE_TEXT) },
	    (struct origin){ FROM_BAR });
	for (size_t i = 0; measure && i < bill->nr_lines; i++) {
		long double length = figure_value(bill, FIGURE_TOTAL, &bill->lines[i]->amounts);

		if (!bill->lines[i]->note)
			rows->longest = fmaxl(rows->longest, length);
	}
}

static void lay_out(struct rows *rows, const struct bill *bill, enum table_format format)
{
	bool for_programs = BIT(format) & IN_DATA;

	*rows = (struct rows){ .bill = bill };
	rows->nr_figures = bill_figures(bill, for_programs, rows->figures);
	add(rows, (struct column){ "name", .formats = IN_JSON },
	    (struct origin){ FROM_FIELD, MAX(bill->layout.workload, 0) });
	for (size_t i = 0; i < bill->layout.ends[TIER_KEY]; i++)
		add_field(rows, i);
	add_attributes(rows, FIRST_ATTRIBUTES);
	/* The fields of the first release keep their places in CSV. */
	if (!for_programs)
		add_later_fields(rows);
	add_figures(rows, true, !for_programs);
	add(rows, (struct column){ "flags", .type = COLUMN_FLAGS, .formats = IF_USED | IN_DATA },
	    (struct origin){ FROM_FLAGS });
	if (for_programs) {
		add_figures(rows, false, true);
		add_later_fields(rows);
	}
	/* As text, it stands in place of the bar. */
	add(rows, (struct column){ "note", .formats = format == TABLE_TEXT ? 0 : IF_USED | IN_ALL },
	    (struct origin){ FROM_NOTE });
	add_bars(rows, format == TABLE_TEXT);
	add_coverage(rows);
}

static struct phrase bar_of(const struct rows *rows, const struct amounts *amounts)
{
	long double scale = BAR_WIDTH / fmaxl(rows->longest, 1);
	long length = lrintl(figure_value(rows->bill, FIGURE_TOTAL, amounts) * scale);
	struct phrase bar = {};
	char *end = bar.text;

	for (long i = 0; i < MIN(length, BAR_WIDTH); i++)
		end = stpcpy(end, rows->blocks[i < lrintl(amounts->portion.energy.core * scale)]);
	return bar;
}

static void add_line(struct rows *rows, struct table *table, const struct line *line)
{
	struct phrase bar = rows->longest && !line->note ? bar_of(rows, &line->amounts) :
							   (struct phrase){};
	const char *values[MAX_FIELDS] = { line->values };

	for (size_t i = 1; i < rows->bill->layout.nr_fields; i++)
		values[i] = strchr(values[i - 1], '\0') + 1;
	for (size_t i = 0; i < rows->nr_columns; i++) {
		struct origin origin = rows->origins[i];
		struct cell *cell = &rows->cells[i];

		if (origin.kind == FROM_FIELD)
			cell->text = values[origin.index];
		else if (origin.kind == FROM_FIGURE)
			*cell = figure_cell(rows->bill, &rows->figures[origin.index],
					    &line->amounts);
		else if (origin.kind == FROM_FLAGS)
			cell->flags = line->flags;
		else if (origin.kind != FROM_BILL)
			cell->text = line->note ?: origin.kind == FROM_BAR ? bar.text : "";
	}
	table_add_row(table, rows->cells, LOOK_PLAIN);
}

void rows_check_columns(const struct bill *bill, const struct table_style *style)
{
	struct rows rows;

	if (!style->columns)
		return;
	lay_out(&rows, bill, style->format);
	style_check_columns(style, rows.columns, rows.nr_columns);
}

void rows_write(const struct bill *bill, const struct table_style *style,
		struct json_object *document)
{
	struct table *table;
	struct rows rows;

	lay_out(&rows, bill, style->format);
	table = table_new(stdout, style, rows.columns, rows.nr_columns);
	if (document)
		table_stream_json(table, document, "rows");
	for (size_t i = 0; i < bill->nr_lines; i++)
		add_line(&rows, table, bill->lines[i]);
	table_finish(table, NULL, NULL);
}
