// SPDX-License-Identifier: GPL-2.0-only
/* The findings, each as a line of text or an object of JSON. */
#include "lib/table/document.h"
#include "verdict.h"

static bool failed;
/* With --json, the checks so far. */
static struct json_object *checks;

static void print_verdict(enum verdict kind, const char *check, const char *escaped)
{
	static const char *const words[] = { "ok", "warn", "FAIL" };
	static const char *const colours[] = { "\033[32m", "\033[33m", "\033[1;31m" };
	bool colour = wants_colour(stdout);
	struct json_object *object;

	failed |= kind == FAIL;
	if (!checks) {
		printf("%s%-4s%s  %-11s  %s\n", colour ? colours[kind] : "", words[kind],
		       colour ? "\033[0m" : "", check, escaped);
		return;
	}
	object = json_append(checks, json_object_new_object());
	json_add(object, "check", json_text(check));
	json_add(object, "verdict", json_text(kind == FAIL ? "fail" : words[kind]));
	json_add(object, "text", json_object_new_string(escaped));
}

void verdict(enum verdict kind, const char *check, const char *format, ...)
{
	char raw[1024], escaped[AET_ESCAPED_SIZE(sizeof(raw))];
	va_list args;

	va_start(args, format);
	vsnprintf(raw, sizeof(raw), format, args);
	va_end(args);
	aet_escape(escaped, raw);
	print_verdict(kind, check, escaped);
}

void verdict_of_failure(enum verdict kind, const char *check)
{
	print_verdict(kind, check, aet_error());
}

void verdicts_collect(struct json_object *array)
{
	checks = array;
}

bool verdicts_have_failure(void)
{
	return failed;
}
