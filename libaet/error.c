// SPDX-License-Identifier: MIT
#include <stdarg.h>

#include "error.h"

#define MESSAGE_SIZE 1024

static __thread char message[AET_ESCAPED_SIZE(MESSAGE_SIZE)];

int fail(int code, const char *format, ...)
{
	char raw[MESSAGE_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(raw, sizeof(raw), format, args);
	va_end(args);
	aet_escape(message, raw);
	return -code;
}

int no_memory(void)
{
	return fail(ENOMEM, "out of memory; raise the limit on it");
}

const char *aet_error(void)
{
	return message;
}
