/* SPDX-License-Identifier: GPL-2.0-only */
/* Any bytes as text in a page. */
#ifndef AET_TABLE_HTML_H
#define AET_TABLE_HTML_H

#include "lib/base/base.h"

void html_put(FILE *out, const char *raw);
/* For what has been through text_escape(). */
void html_put_escaped(FILE *out, const char *text);
void html_put_element(FILE *out, const char *tag, const char *raw);

#endif
