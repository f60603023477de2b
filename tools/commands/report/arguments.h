/* SPDX-License-Identifier: GPL-2.0-only */
/* From the command line to a request, with the files that it names read. */
#ifndef AET_REPORT_ARGUMENTS_H
#define AET_REPORT_ARGUMENTS_H

#include "lib/bill/request.h"

struct arguments {
	struct request request;
	const char **histories;
	size_t nr_histories;
	struct table_style style;
	bool strict, focus;
	const char *statements, *issuer;
	char *options;	/* those that decide the figures, for the report's head */
};

/* It dies of a mistake. */
void arguments_parse(struct arguments *arguments, int argc, char **argv);
void free_arguments(struct arguments *arguments);

#endif
