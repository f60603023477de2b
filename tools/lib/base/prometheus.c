// SPDX-License-Identifier: GPL-2.0-only
#include "prometheus.h"

/* A backslash before each of @special. */
static char *quote(const char *text, const char *special)
{
	char *quoted = xcalloc(2 * strlen(text) + 1, 1), *end = quoted;

	for (;;) {
		size_t plain = strcspn(text, special);

		end = mempcpy(end, text, plain);
		text += plain;
		if (!*text)
			return quoted;
		*end++ = '\\';
		*end++ = *text++;
	}
}

char *prometheus_quote(const char *text)
{
	return quote(text, "\\\"");
}

void prometheus_declare(FILE *out, const char *name, const char *type, const char *help)
{
	char *quoted __free(malloc) = quote(help, "\\");

	fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, quoted, name, type);
}
