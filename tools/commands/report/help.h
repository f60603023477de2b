/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_REPORT_HELP_H
#define AET_REPORT_HELP_H

/* To be freed. */
char *report_help(void);

#endif
