/* SPDX-License-Identifier: GPL-2.0-only */
/* Writing a report, in the format and to the file that the options name. */
#ifndef AET_STAT_PRINT_H
#define AET_STAT_PRINT_H

#include "report.h"

/* A file keeps what it has until there is something to write. */
void report_open_stream(struct report *report);
/* @time is in seconds since the start. Call it for each series in turn. */
void report_print_interval(struct report *report, size_t series, double time,
			   const struct value *values);
/* Dies if the report could not be written. */
void report_print(struct report *report);
void report_close_stream(struct report *report);

#endif
