// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "util.h"

struct aet *open_context(void)
{
	struct aet *aet;

	must(aet_open(NULL, &aet));
	return aet;
}

void *allocated(void *pointer)
{
	if (!pointer)
		die("out of memory");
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
	char *elements;

	memcpy(&elements, array, sizeof(elements));
	/* The room is the next power of two, so nobody has to remember it. */
	if (!(*count & (*count - 1))) {
		elements = allocated(reallocarray(elements, *count ? 2 * *count : 1, size));
		memcpy(array, &elements, sizeof(elements));
	}
	return memset(elements + (*count)++ * size, 0, size);
}

char *read_file(const char *path_format, ...)
{
	char *path __free(malloc) = NULL, *text = NULL;
	size_t room = 0;
	ssize_t length;
	va_list args;
	FILE *file;

	va_start(args, path_format);
	path = vformat(path_format, args);
	va_end(args);
	file = fopen(path, "re");
	if (!file)
		return NULL;
	length = getdelim(&text, &room, '\0', file);
	if (length > 0) {
		text[length - (text[length - 1] == '\n')] = '\0';
	} else {
		free(text);
		text = feof(file) ? xstrdup("") : NULL;
	}
	fclose(file);
	return text;
}

char *text_escape(const char *raw)
{
	char *text = allocated(malloc(AET_ESCAPED_SIZE(strlen(raw))));

	aet_escape(text, raw);
	return text;
}

__u64 clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

void sleep_ns(__u64 ns)
{
	struct timespec left = { .tv_sec = ns / NSEC_PER_SEC, .tv_nsec = ns % NSEC_PER_SEC };

	TEMP_FAILURE_RETRY(nanosleep(&left, &left));
}

int next_option(int argc, char **argv, const char *letters, const struct option *options,
		const char *help)
{
	char *spec __free(malloc) = xasprintf("+:h%s", letters);
	const char *word = argv[optind];
	int option = getopt_long(argc, argv, spec, options, NULL);

	if (option == ':')
		die("option '%s' needs a value; see 'aet %s --help'", word, argv[0]);
	if (option == '?')
		die("bad option '%s'; see 'aet %s --help'", word, argv[0]);
	if (option == 'h') {
		fputs(help, stdout);
		exit(0);
	}
	return option;
}

__u64 option_number(const char *option, const char *text, __u64 min, __u64 max)
{
	__u64 value = strtoull(text, NULL, 10);

	if (!*text || text[strspn(text, "0123456789")] || value < min || value > max)
		die("%s takes a whole number from %llu to %llu, not '%s'", option, min, max, text);
	return value;
}
