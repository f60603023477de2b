/* SPDX-License-Identifier: GPL-2.0-only */
/* What the report's page and the statements have in common. A page loads and runs nothing. */
#ifndef AET_REPORT_PAGE_H
#define AET_REPORT_PAGE_H

#include "lib/bill/remarks.h"

void page_begin(FILE *out, const char *title);
/* A term and its raw text, inside a <dl>. */
void page_put_fact(FILE *out, const char *term, const char *text);
/* A paragraph for each. It frees them. */
void page_put_remarks(FILE *out, struct remarks *remarks);
void page_end(FILE *out);

#endif
