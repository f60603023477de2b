// SPDX-License-Identifier: GPL-2.0-only
#include "error.h"
#include "style.h"

void style_set_format(struct table_style *style, enum table_format format)
{
	if (style->format != TABLE_TEXT && style->format != format)
		die("the options ask for different formats; choose one");
	style->format = format;
}

bool style_take_option(struct table_style *style, int option)
{
	switch (option) {
	case 'j':
		style_set_format(style, TABLE_JSON);
		return true;
	case 'x':
	case OPT_CSV:
		style->separator = option == 'x' ? option_separator(optarg) : style->separator ?: ",";
		style_set_format(style, TABLE_CSV);
		return true;
	case 'o':
		if (!optarg[strspn(optarg, ", ")])
			die("-o names no column; give their names, with commas between them");
		style->columns = optarg;
		return true;
	case OPT_HEADER:
	case OPT_NO_HEADER:
		style->no_header = option == OPT_NO_HEADER;
		return true;
	}
	return false;
}

void style_check_columns(const struct table_style *style, const struct column *columns,
			 size_t count)
{
	char *unknown = table_unknown_column(style, columns, count), *names;

	if (!unknown)
		return;
	names = xstrdup(columns->name);
	for (size_t i = 1; i < count; i++) {
		char *earlier __free(malloc) = names;

		names = xasprintf("%s, %s", earlier, columns[i].name);
	}
	die("there is no column '%s' here; choose from %s", unknown, names);
}
