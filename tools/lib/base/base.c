// SPDX-License-Identifier: GPL-2.0-only
#include "base.h"

void *allocated(void *pointer)
{
	if (!pointer)
		out_of_memory();
	return pointer;
}

void *xcalloc(size_t count, size_t size)
{
	return allocated(calloc(count ?: 1, size));
}

char *xstrdup(const char *text)
{
	return allocated(strdup(text));
}

char *vformat(const char *format, va_list args)
{
	char *text;

	return allocated(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = vformat(format, args);
	va_end(args);
	return text;
}

void *append(void *array, size_t *count, size_t size)
{
	return allocated(try_append(array, count, size));
}

void *array_new(size_t count, size_t size)
{
	size_t room = 1;

	while (room < count)
		room *= 2;
	return allocated(reallocarray(NULL, room, size));
}

char *text_escape(const char *raw)
{
	char *text = allocated(malloc(AET_ESCAPED_SIZE(strlen(raw))));

	aet_escape(text, raw);
	return text;
}
