// SPDX-License-Identifier: GPL-2.0-only
#include "chart.h"
#include "cli/error.h"
#include "formats.h"
#include "page.h"
#include "rows.h"
#include "summary.h"

static void put_head(const struct bill *bill, const char *options,
		     void (*put)(FILE *out, const char *term, const char *text))
{
	char *period __free(malloc) = describe_period(bill->since, bill->until);
	char *recorded __free(malloc) = describe_coverage(&bill->coverage);

	put(stdout, "Period", period);
	put(stdout, "Recorded", recorded);
	if (*options)
		put(stdout, "Options", options);
}

static void add_doubts(struct remarks *remarks, const struct bill *bill)
{
	remark_on_request(remarks, bill);
	remark_on_records(remarks, bill);
	remark_on_gaps(remarks, bill, bill->fleet->servers, bill->fleet->nr_servers);
}

static void write_page(const struct bill *bill, const struct table_style *style,
		       const char *options)
{
	char *title __free(malloc) = bill_title(bill);
	struct remarks remarks = {};

	page_begin(stdout, title);
	puts("<dl>");
	put_head(bill, options, page_put_fact);
	puts("</dl>");
	remark_on_totals(&remarks, bill);
	page_put_remarks(stdout, &remarks);
	if (bill->nr_lines) {
		chart_write(bill, bill->lines, bill->nr_lines, stdout);
		rows_write(bill, style, NULL);
	}
	add_doubts(&remarks, bill);
	page_put_remarks(stdout, &remarks);
	page_end(stdout);
}

static void put_line(FILE *out, const char *term, const char *raw)
{
	char *text __free(malloc) = text_escape(raw);

	fprintf(out, *term ? "%-10s%s\n" : "%s%s\n", term, text);
}

static void write_text(const struct bill *bill, const struct table_style *style,
		       const char *options)
{
	struct remarks remarks __free(remarks) = {};
	char *title __free(malloc) = bill_title(bill);

	if (!style->no_header) {
		put_line(stdout, "", title);
		put_head(bill, options, put_line);
		putchar('\n');
	}
	if (bill->nr_lines) {
		rows_write(bill, style, NULL);
		putchar('\n');
	}
	remark_on_totals(&remarks, bill);
	add_doubts(&remarks, bill);
	for (size_t i = 0; i < remarks.count; i++)
		put_line(stdout, "", remarks.all[i]);
}

static void warn_of(const struct bill *bill, void (*add)(struct remarks *, const struct bill *))
{
	struct remarks remarks __free(remarks) = {};

	add(&remarks, bill);
	for (size_t i = 0; i < remarks.count; i++)
		warning("%s", remarks.all[i]);
}

void report_warn(const struct bill *bill)
{
	char *recorded __free(malloc) = describe_coverage(&bill->coverage);

	if (bill->coverage.whole < bill->coverage.elapsed)
		warning("recorded: %s", recorded);
	warn_of(bill, add_doubts);
}

void report_write(const struct bill *bill, const struct table_style *style, const char *options)
{
	rows_check_columns(bill, style);
	if (style->format == TABLE_JSON) {
		rows_write(bill, style, summary_json(bill, options));
		warn_of(bill, remark_on_request);
	} else if (style->format == TABLE_CSV) {
		rows_write(bill, style, NULL);
		report_warn(bill);
	} else if (style->format == TABLE_HTML) {
		write_page(bill, style, options);
	} else {
		write_text(bill, style, options);
	}
}
