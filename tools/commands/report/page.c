// SPDX-License-Identifier: GPL-2.0-only
#include "lib/table/html.h"
#include "page.h"

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<meta http-equiv=\"Content-Security-Policy\"\n"
	"content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	"<style>\n"
	":root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }\n"
	"body { max-width: 62em; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }\n"
	"h1 { font-size: 1.45em } h2 { font-size: 1.05em; margin: 1.6em 0 .4em }\n"
	"p { margin: .35em 0 }\n"
	"dl { display: grid; grid-template-columns: max-content auto; gap: .1em 1.2em }\n"
	"dt { opacity: .7 } dd { margin: 0 } .parts dt { opacity: 1; text-align: right }\n"
	".totals { display: flex; flex-wrap: wrap; gap: 1em; margin: 1.4em 0 }\n"
	".totals p { flex: 1 1 12em; padding: .6em 1em; border: 1px solid #8886; "
	"border-radius: .4em }\n"
	".totals b { display: block; font-size: 1.7em }\n"
	"svg { width: 100%; font-size: 12px }\n"
	"svg text { fill: currentColor } svg line { stroke: #8885 }\n"
	".legend span { display: inline-block; margin-right: 1.2em; overflow-wrap: anywhere }\n"
	".legend i { display: inline-block; width: .8em; height: .8em; margin-right: .35em }\n"
	"table { border-collapse: collapse; width: 100%; margin: 1em 0; font-size: .93em }\n"
	"th, td { padding: .2em .5em; text-align: left; border-bottom: 1px solid #8884 }\n"
	"th { font-size: .85em; vertical-align: top }\n"
	"td:first-child { min-width: 11em } td:first-child, dd { overflow-wrap: anywhere }\n"
	"th small { display: block; font-weight: normal; opacity: .7 }\n"
	".n { text-align: right; font-variant-numeric: tabular-nums }\n"
	"td.n { white-space: nowrap }\n"
	".summed tr:last-child { font-weight: bold; break-before: avoid }\n"
	"@media print { :root { font-size: 9pt; print-color-adjust: exact } body { margin: 0 }\n"
	"tr, svg { break-inside: avoid } h2 { break-after: avoid } }\n"
	"</style>\n";

void page_begin(FILE *out, const char *title)
{
	fputs(head, out);
	html_put_element(out, "title", title);
	html_put_element(out, "h1", title);
}

void page_put_fact(FILE *out, const char *term, const char *text)
{
	html_put_element(out, "dt", term);
	html_put_element(out, "dd", text);
}

void page_put_remarks(FILE *out, struct remarks *remarks)
{
	for (size_t i = 0; i < remarks->count; i++)
		html_put_element(out, "p", remarks->all[i]);
	free_remarks(remarks);
}

void page_end(FILE *out)
{
	fputs("</html>\n", out);
}
