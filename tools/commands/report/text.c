// SPDX-License-Identifier: GPL-2.0-only
/* The bill as a table with bars. */
#include <ctype.h>
#include <langinfo.h>
#include <math.h>
#include <string.h>

#include "bill.h"

#define BAR_WIDTH 20

struct sheet {
	const struct bill *bill;
	struct libscols_table *table;
	struct bill_column columns[MAX_COLUMNS];
	size_t nr_columns;
	bool has_detail;	/* a workload's kind, or a job's user */
	long double longest;
};

/* For what is measured, and for what is shared out. */
static const char *block(bool measured)
{
	if (strcmp(nl_langinfo(CODESET), "UTF-8"))
		return measured ? "#" : "-";
	return measured ? "█" : "░";
}

static long double length_of(const struct bill *bill, struct amounts amounts)
{
	return amounts.energy.core + shared_microjoules(&bill->request, amounts);
}

static void put_bar(const struct sheet *sheet, struct libscols_line *row, int at,
		    struct amounts amounts)
{
	long double scale = BAR_WIDTH / fmaxl(sheet->longest, 1);
	char bar[BAR_WIDTH * sizeof("█")] = "", *end = bar;

	for (long i = 0; i < lroundl(length_of(sheet->bill, amounts) * scale); i++)
		end = stpcpy(end, block(i < lroundl(amounts.energy.core * scale)));
	table_set(row, at, "%s%s%s", bar, amounts.flags ? " " : "",
		  format_flags(amounts.flags, ",").text);
}

static void put_line(const struct sheet *sheet, const struct line *line)
{
	struct libscols_line *row = table_add_line(sheet->table);
	const struct aet_workload *workload = line->workload;
	int at = 0;

	table_set(row, at++, "%s", line->label);
	if (sheet->has_detail)
		table_set(row, at++, "%s", !workload ? "" :
			  sheet->bill->request.by == BY_JOB ? workload->user : workload->kind);
	for (size_t i = 0; i < sheet->nr_columns; i++)
		table_set(row, at++, "%s",
			  column_text(sheet->bill, &sheet->columns[i], line->amounts).text);
	put_bar(sheet, row, at, line->amounts);
}

static void put_table(const struct bill *bill, FILE *out)
{
	enum grouping by = bill->request.by;
	struct sheet sheet = { .bill = bill, .has_detail = by == BY_WORKLOAD || by == BY_JOB };
	char *titles[MAX_COLUMNS + 4] = { xstrdup(grouping_names[by]) }, **title = titles + 1;

	for (char *letter = titles[0]; *letter; letter++)
		*letter = toupper(*letter);
	if (sheet.has_detail)
		*title++ = xstrdup(by == BY_JOB ? "USER" : "KIND");
	sheet.nr_columns = bill_columns(bill, false, sheet.columns);
	for (size_t i = 0; i < sheet.nr_columns; i++)
		*title++ = xasprintf(">%s%s%s", sheet.columns[i].title,
				     *sheet.columns[i].unit ? " " : "", sheet.columns[i].unit);
	*title = xasprintf("%s measured  %s shared out", block(true), block(false));
	sheet.table = table_new(out, (const char *const *)titles, true);
	for (title = titles; *title; title++)
		free(*title);
	for (size_t i = 0; i < bill->nr_lines; i++)
		sheet.longest = fmaxl(sheet.longest, length_of(bill, bill->lines[i]->amounts));
	for (size_t i = 0; i < bill->nr_lines; i++)
		put_line(&sheet, bill->lines[i]);
	table_print(sheet.table);
}

void bill_write_text(struct bill *bill, FILE *out)
{
	char **remarks __free(malloc) = bill_remarks(bill);
	char *title __free(malloc) = bill_title(bill);

	fprintf(out, "%s\n\n", title);
	if (bill->nr_lines) {
		put_table(bill, out);
		fputc('\n', out);
	}
	for (char **remark = remarks; *remark; remark++) {
		fprintf(out, "%s\n", *remark);
		free(*remark);
	}
}
