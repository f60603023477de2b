// SPDX-License-Identifier: GPL-2.0-only
#include "error.h"
#include "style.h"

void style_set_format(struct table_style *style, enum table_format format)
{
	if (style->format != TABLE_TEXT && style->format != format)
		die("the options ask for different formats; choose one");
	style->format = format;
}

static void take_option(struct table_style *style, int option)
{
	switch (option) {
	case 'j':
		style_set_format(style, TABLE_JSON);
		break;
	case 'x':
	case OPT_CSV:
		if (option == 'x' || !style->separator)
			style->separator = option == 'x' ? option_separator(optarg) : ",";
		style_set_format(style, TABLE_CSV);
		break;
	case 'o':
		if (!optarg[strspn(optarg, ", ")])
			die("-o names no column; give their names, with commas between them");
		style->columns = optarg;
		break;
	case OPT_HEADER:
	case OPT_NO_HEADER:
		style->no_header = option == OPT_NO_HEADER;
	}
}

int style_next_option(struct table_style *style, int argc, char **argv, const char *letters,
		      const struct option *options, const char *help)
{
	static const struct option ours[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "csv", no_argument, NULL, OPT_CSV },
		{ "field-separator", required_argument, NULL, 'x' },
		{ "columns", required_argument, NULL, 'o' },
		{ "header", no_argument, NULL, OPT_HEADER },
		{ "no-header", no_argument, NULL, OPT_NO_HEADER },
		{}
	};
	struct option *all __free(malloc) = NULL;
	char *all_letters __free(malloc) = xasprintf("jo:x:%s", letters);
	size_t count = 0;
	int option;

	while (options[count].name)
		count++;
	all = xcalloc(count + ARRAY_SIZE(ours), sizeof(*all));
	memcpy(mempcpy(all, options, count * sizeof(*all)), ours, sizeof(ours));
	option = next_option(argc, argv, all_letters, all, help);
	take_option(style, option);
	return option;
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
