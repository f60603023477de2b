// SPDX-License-Identifier: GPL-2.0-only
#include <langinfo.h>
#include <math.h>

#include "cli/style.h"
#include "lib/bill/figures.h"
#include "lines.h"

#define BAR_WIDTH	20
#define MAX_COLUMNS	(1 + NR_ATTRIBUTES + MAX_FIGURES + 2)

/* The label, the attributes, the figures, the bar and the flags. */
struct layout {
	const struct bill *bill;
	struct column columns[MAX_COLUMNS];
	size_t nr_columns;
	struct figure figures[MAX_FIGURES];
	size_t nr_figures;
	struct phrase legend;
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

static struct phrase bar_of(const struct layout *layout, struct amounts amounts)
{
	long double scale = BAR_WIDTH / fmaxl(layout->longest, 1);
	struct phrase bar = {};
	char *end = bar.text;

	for (long i = 0; i < lroundl(length_of(layout->bill, amounts) * scale); i++)
		end = stpcpy(end, block(i < lroundl(amounts.energy.core * scale)));
	return bar;
}

/* People see a workload's kind, or a job's user, and programs all that identifies it. */
static unsigned int formats_of(int by, int attribute)
{
	if ((by != BY_WORKLOAD && by != BY_JOB) || attribute == ATTR_NAME ||
	    !attributes[attribute].identifies || attribute > ATTR_NAMESPACE)
		return 0;
	return attribute == (by == BY_JOB ? ATTR_USER : ATTR_KIND) ? IN_ALL : IN_DATA;
}

static void lay_out(struct layout *layout, enum table_format format)
{
	const struct bill *bill = layout->bill;
	struct column *column = layout->columns;

	*column++ = (struct column){
		.name = format == TABLE_JSON ? "name" : grouping_name(bill->request.by),
		.formats = IN_ALL,
	};
	for (int i = 0; i < NR_ATTRIBUTES; i++)
		*column++ = attribute_column(i, formats_of(bill->request.by, i));
	layout->nr_figures = bill_figures(bill, BIT(format) & IN_DATA, layout->figures);
	for (size_t i = 0; i < layout->nr_figures; i++)
		*column++ = layout->figures[i].column;
	snprintf(layout->legend.text, sizeof(layout->legend.text), "%s measured  %s shared out",
		 block(true), block(false));
	*column++ = (struct column){
		.name = "bar", .title = layout->legend.text, .formats = BIT(TABLE_TEXT)
	};
	*column++ = (struct column){
		.name = "flags", .type = COLUMN_FLAGS, .formats = IF_USED | IN_DATA
	};
	layout->nr_columns = column - layout->columns;
	for (size_t i = 0; i < bill->nr_lines; i++)
		layout->longest = fmaxl(layout->longest, length_of(bill, bill->lines[i]->amounts));
}

static void add_line(const struct layout *layout, struct table *table, const struct line *line)
{
	struct cell cells[MAX_COLUMNS] = { { .text = line->label } }, *cell = cells + 1;
	struct phrase bar = bar_of(layout, line->amounts);

	for (int i = 0; i < NR_ATTRIBUTES; i++)
		cell++->text = line->workload ? workload_get(line->workload, i) : "";
	for (size_t i = 0; i < layout->nr_figures; i++)
		*cell++ = figure_cell(layout->bill, &layout->figures[i], line->amounts);
	cell++->text = bar.text;
	cell->flags = line->amounts.flags;
	table_add_row(table, cells, LOOK_PLAIN);
}

void lines_write(const struct bill *bill, const struct table_style *style,
		 struct json_object *document)
{
	struct layout layout = { .bill = bill };
	struct table *table;

	lay_out(&layout, style->format);
	style_check_columns(style, layout.columns, layout.nr_columns);
	table = table_new(stdout, style, layout.columns, layout.nr_columns);
	for (size_t i = 0; i < bill->nr_lines; i++)
		add_line(&layout, table, bill->lines[i]);
	table_finish(table, document, "rows");
}
