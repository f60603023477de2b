// SPDX-License-Identifier: GPL-2.0-only
#include "chart.h"
#include "cli/error.h"
#include "formats.h"
#include "lib/bill/figures.h"
#include "lib/bill/remarks.h"
#include "lib/table/html.h"
#include "lines.h"

static const char page_head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<meta http-equiv=\"Content-Security-Policy\"\n"
	"content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	"<style>\n"
	":root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }\n"
	"body { max-width: 62em; margin: 2em auto; padding: 0 1em }\n"
	"h1 { font-size: 1.25em }\n"
	"svg { width: 100%; font-size: 12px }\n"
	"svg text { fill: currentColor } svg line { stroke: #8885 }\n"
	".legend span { display: inline-block; margin-right: 1.2em; overflow-wrap: anywhere }\n"
	".legend i { display: inline-block; width: .8em; height: .8em; margin-right: .35em }\n"
	"table { border-collapse: collapse; width: 100%; margin: 1.5em 0 }\n"
	"th, td { padding: .2em .6em; text-align: left; border-bottom: 1px solid #8884 }\n"
	"td { overflow-wrap: anywhere } th { font-size: .9em }\n"
	"th small { display: block; font-weight: normal; opacity: .7 }\n"
	".n { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }\n"
	"</style>\n";

static void write_page(struct bill *bill, const struct table_style *style, const char *title,
		       char **remarks)
{
	fputs(page_head, stdout);
	html_put_element(stdout, "title", title);
	html_put_element(stdout, "h1", title);
	html_put_element(stdout, "p", *remarks++);
	if (bill->nr_lines) {
		chart_write(bill, stdout);
		lines_write(bill, style, NULL);
	}
	while (*remarks)
		html_put_element(stdout, "p", *remarks++);
	puts("</html>");
}

static void write_text(const struct bill *bill, const struct table_style *style, const char *title,
		       char **remarks)
{
	if (!style->no_header)
		printf("%s\n\n", title);
	if (bill->nr_lines) {
		lines_write(bill, style, NULL);
		putchar('\n');
	}
	while (*remarks)
		puts(*remarks++);
}

static void add_period(struct json_object *object, __s64 since, __s64 until)
{
	json_add(object, "since", json_number(since));
	json_add(object, "until", json_number(until));
}

/* In the unit of the cores' energy. */
static struct json_object *describe_meter(const struct figure *core, __u64 microjoules)
{
	const struct cell cell = { .number = microjoules * core->factor };

	return microjoules ? cell_json(&core->column, cell) : NULL;
}

static void write_json(const struct bill *bill, const struct table_style *style)
{
	struct json_object *document = json_document("report"), *array, *object;
	struct figure figures[MAX_FIGURES];
	size_t count = bill_figures(bill, true, figures);

	json_add(document, "scope", json_text(WITH_SHARES));
	json_add(document, "by", json_text(grouping_name(bill->request.by)));
	json_add(document, "unit", json_text(figures->column.unit));
	add_period(document, bill->request.since, bill->request.until);
	object = json_add(document, "total", json_object_new_object());
	for (struct figure *figure = figures; figure < figures + count; figure++)
		json_add(object, figure->column.name,
			 cell_json(&figure->column, figure_cell(bill, figure, bill->total)));
	json_add(object, "flags", json_flags(bill->total.flags));
	json_add(document, "platform", describe_meter(figures, bill->meters.platform));
	json_add(document, "wall", describe_meter(figures, bill->meters.wall));
	array = json_add(document, "gaps", json_object_new_array());
	for (size_t i = 0; i < bill->nr_gaps; i++) {
		object = json_append(array, json_object_new_object());
		json_add(object, "cause", json_text(gap_causes[bill->gaps[i].cause].name));
		add_period(object, bill->gaps[i].start, bill->gaps[i].end);
	}
	lines_write(bill, style, document);
	json_print(stdout, document, false);
}

void report_write(struct bill *bill, const struct table_style *style)
{
	char **remarks __free(malloc) = bill_remarks(bill);
	char *title __free(malloc) = bill_title(bill);

	if (style->format == TABLE_JSON)
		write_json(bill, style);
	else if (style->format == TABLE_CSV)
		lines_write(bill, style, NULL);
	else if (style->format == TABLE_HTML)
		write_page(bill, style, title, remarks);
	else
		write_text(bill, style, title, remarks);
	/* A table has no place for them. */
	if (style->format == TABLE_CSV && bill->nr_gaps)
		warning("the period has %zu gap(s); the other formats name them", bill->nr_gaps);
	for (char **remark = remarks; *remark; remark++)
		free(*remark);
}
