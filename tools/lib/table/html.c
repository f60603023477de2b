// SPDX-License-Identifier: GPL-2.0-only
#include "html.h"

void html_put_escaped(FILE *out, const char *text)
{
	for (; *text; text++) {
		if (strchr("<>&\"'", *text))
			fprintf(out, "&#%d;", *text);
		else
			fputc(*text, out);
	}
}

void html_put(FILE *out, const char *raw)
{
	char *text __free(malloc) = text_escape(raw);

	html_put_escaped(out, text);
}

void html_put_element(FILE *out, const char *tag, const char *raw)
{
	fprintf(out, "<%s>", tag);
	html_put(out, raw);
	fprintf(out, "</%s>\n", tag);
}
