// SPDX-License-Identifier: GPL-2.0-only
/* The bill as one page, which loads nothing and runs nothing. */
#include <string.h>

#include "bill.h"

static const char head[] =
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
	"th:first-child { text-transform: uppercase }\n"
	"th small { display: block; font-weight: normal; opacity: .7 }\n"
	".n { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }\n"
	"</style>\n";

void html_put(FILE *out, const char *raw)
{
	char *text __free(malloc) = text_escape(raw);

	for (const char *letter = text; *letter; letter++) {
		if (strchr("<>&\"'", *letter))
			fprintf(out, "&#%d;", *letter);
		else
			fputc(*letter, out);
	}
}

static void put_element(FILE *out, const char *tag, const char *raw)
{
	fprintf(out, "<%s>", tag);
	html_put(out, raw);
	fprintf(out, "</%s>\n", tag);
}

static void put_table(const struct bill *bill, FILE *out)
{
	struct bill_column columns[MAX_COLUMNS];
	size_t count = bill_columns(bill, false, columns);

	fprintf(out, "<table>\n<tr><th>%s<th>", grouping_names[bill->request.by]);
	for (size_t c = 0; c < count; c++)
		fprintf(out, "<th class=n>%s %s<small>%s</small>", columns[c].title,
			columns[c].unit, columns[c].measured ? "measured" : "shared out");
	fputs("<th>\n", out);
	for (size_t i = 0; i < bill->nr_lines; i++) {
		const struct line *line = bill->lines[i];
		const struct aet_workload *workload = line->workload;

		fputs("<tr>", out);
		put_element(out, "td", line->label);
		put_element(out, "td", !workload ? "" :
			    bill->request.by == BY_JOB ? workload->user : workload->kind);
		for (size_t c = 0; c < count; c++)
			fprintf(out, "<td class=n>%s",
				column_text(bill, &columns[c], line->amounts).text);
		put_element(out, "td", format_flags(line->amounts.flags, ", ").text);
	}
	fputs("</table>\n", out);
}

void bill_write_html(struct bill *bill, FILE *out)
{
	char **remarks __free(malloc) = bill_remarks(bill);
	char *title __free(malloc) = bill_title(bill);

	fputs(head, out);
	put_element(out, "title", title);
	put_element(out, "h1", title);
	put_element(out, "p", remarks[0]);
	if (bill->nr_lines) {
		chart_write(bill, out);
		put_table(bill, out);
	}
	for (char **remark = remarks; *remark; remark++) {
		if (remark > remarks)
			put_element(out, "p", *remark);
		free(*remark);
	}
	fputs("</html>\n", out);
}
