/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that choose how a table is written, which list, top and report all take. */
#ifndef AET_CLI_STYLE_H
#define AET_CLI_STYLE_H

#include "lib/table/table.h"
#include "options.h"

enum { OPT_CSV = 1024, OPT_HEADER, OPT_NO_HEADER };

#define STYLE_HELP								\
	"  -j, --json              JSON\n"					\
	"      --csv               CSV, with the names of its fields\n"		\
	"  -x, --field-separator SEP\n"						\
	"                          CSV with this separator\n"			\
	"  -o, --columns NAME,...  only these columns, in this order\n"		\
	"      --header, --no-header\n"						\
	"                          start with the columns' names, or do not\n"

/* As next_option(), but it knows those too, and enters them in @style before it returns them. */
int style_next_option(struct table_style *style, int argc, char **argv, const char *letters,
		      const struct option *options, const char *help);
/* Or die, if another has been chosen. */
void style_set_format(struct table_style *style, enum table_format format);
/* Die if -o names a column that the table lacks. */
void style_check_columns(const struct table_style *style, const struct column *columns,
			 size_t count);

#endif
