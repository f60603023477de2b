// SPDX-License-Identifier: GPL-2.0-only
#include "error.h"

#define MESSAGE_SIZE 2048

void print_failure(void)
{
	fprintf(stderr, "aet: %s\n", aet_error());
}

int must(int result)
{
	if (result < 0) {
		print_failure();
		exit(EXIT_AET_FAILED);
	}
	return result;
}

/* It allocates nothing, as it also reports the lack of memory. */
static __printf(1, 0) void say(const char *format, va_list args)
{
	char raw[MESSAGE_SIZE], escaped[AET_ESCAPED_SIZE(MESSAGE_SIZE)];

	vsnprintf(raw, sizeof(raw), format, args);
	aet_escape(escaped, raw);
	fprintf(stderr, "aet: %s\n", escaped);
}

void warning(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(format, args);
	va_end(args);
}

void die(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(format, args);
	va_end(args);
	exit(EXIT_AET_FAILED);
}

void out_of_memory(void)
{
	die("out of memory");
}

int if_written(int status)
{
	if (fflush(stdout) || ferror(stdout))
		die("cannot write to standard output: %m");
	return status;
}

struct aet *open_context(void)
{
	struct aet *aet;

	must(aet_open(NULL, &aet));
	return aet;
}
