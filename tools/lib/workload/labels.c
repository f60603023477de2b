// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "labels.h"
#include "lib/base/prometheus.h"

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

char *labels_get(const char *labels, const char *key)
{
	char *encoded_key __free(malloc) = encode(key);
	char *copy __free(malloc) = xstrdup(labels);

	for (char *rest = copy, *value; (value = strsep(&rest, ","));) {
		if (!strcmp(strsep(&value, "="), encoded_key) && value)
			return decode(value);
	}
	return NULL;
}

/* Of keys that come to one name, the first is given. */
static void add_for_prometheus(char **text, const char *encoded_key, const char *encoded_value)
{
	char *key __free(malloc) = decode(encoded_key), *raw __free(malloc) = decode(encoded_value);
	char *escaped __free(malloc) = text_escape(raw);
	char *value __free(malloc) = prometheus_quote(escaped);
	char *name __free(malloc) = NULL, *old __free(malloc) = NULL;

	for (char *at = key; *at; at++)
		*at = isascii(*at) && isalnum(*at) ? *at : '_';
	name = xasprintf(",label_%s=\"", key);
	if (!*value || strstr(*text, name))
		return;
	old = *text;
	*text = xasprintf("%s%s%s\"", old, name, value);
}

char *labels_for_prometheus(const struct workload *workload)
{
	char *labels __free(malloc) = xstrdup(workload_get(workload, ATTR_LABELS));
	char *text = xstrdup("");

	for (char *rest = labels, *value; (value = strsep(&rest, ","));) {
		const char *key = strsep(&value, "=");

		if (value)
			add_for_prometheus(&text, key, value);
	}
	return text;
}
