// SPDX-License-Identifier: GPL-2.0-only
#include "labels.h"

static char *encode(const char *text)
{
	char *encoded = xcalloc(strlen(text) + 1, strlen("%XX")), *end = encoded;

	for (; *text; text++)
		end += sprintf(end, strchr("%,=", *text) ? "%%%02X" : "%c", *text);
	return encoded;
}

static char *decode(const char *text)
{
	char *decoded = xcalloc(strlen(text) + 1, 1), *end = decoded;

	for (; *text; text++) {
		if (*text == '%' && text[1] && text[2]) {
			*end++ = strtol((char[]){ text[1], text[2], '\0' }, NULL, 16);
			text += 2;
		} else {
			*end++ = *text;
		}
	}
	return decoded;
}

void labels_add(char **labels, const char *key, const char *value)
{
	char *encoded_value __free(malloc) = encode(value);
	char *encoded_key __free(malloc) = encode(key);
	char *old __free(malloc) = *labels;

	*labels = xasprintf("%s%s%s=%s", old ?: "", old ? "," : "", encoded_key, encoded_value);
}

char *workload_label(const struct workload *workload, const char *key)
{
	char *labels __free(malloc) = xstrdup(workload_get(workload, ATTR_LABELS));
	char *encoded_key __free(malloc) = encode(key);

	for (char *rest = labels, *value; (value = strsep(&rest, ","));) {
		if (!strcmp(strsep(&value, "="), encoded_key) && value)
			return decode(value);
	}
	return NULL;
}
