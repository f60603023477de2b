// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "notation.h"

#define DIGITS		"0123456789"
#define MINUS_SIGN	"\xe2\x88\x92"
#define NOT_A_TIME	"is not a time; write it as 2026-11-30 18:00"

/* Three numbers with the same mark between them. Returns that mark, or 0. */
static char split_date(const char *text, int parts[3], const char **end)
{
	char marks[2][2];
	int length = 0;

	if (!isdigit(*text) || sscanf(text, "%4u%1[-./]%2u%1[-./]%4u%n", parts, marks[0], parts + 1,
				      marks[1], parts + 2, &length) != 5 || *marks[0] != *marks[1])
		return 0;
	*end = text + length;
	return *marks[0];
}

bool looks_like_date(const char *text)
{
	int parts[3];

	return split_date(text, parts, &text);
}

void notation_learn_date(struct notation *notation, const char *text)
{
	int parts[3];

	if (!split_date(text, parts, &text) || parts[0] > 31)
		return;
	notation->day_first |= parts[0] > 12;
	notation->month_first |= parts[1] > 12;
}

static const char *read_date(struct notation notation, const char **text, struct tm *clock)
{
	int parts[3], year = 2, month = 1, day = 0;
	char mark = split_date(*text, parts, text);

	if (!mark)
		return NOT_A_TIME;
	if (parts[0] > 31) {
		year = 0;
		day = 2;
	} else if (mark == '-' && parts[2] < 100) {
		return "has a year of two digits; write it as 2026-11-30";
	} else if (mark != '.' && notation.day_first == notation.month_first &&
		   parts[0] != parts[1]) {
		return "could have the day or the month first; write it as 2026-11-30";
	} else if (mark != '.' && notation.month_first) {
		month = 0;
		day = 1;
	}
	clock->tm_year = parts[year] < 100 ? parts[year] + 100 : parts[year] - 1900;
	clock->tm_mon = parts[month] - 1;
	clock->tm_mday = parts[day];
	return NULL;
}

static const char *read_time_of_day(const char *text, struct tm *clock)
{
	static const char *const formats[] = { " %I:%M:%S %p", " %I:%M %p", " %T", " %R" };

	text += strspn(text, "Tt,");
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		struct tm found = *clock;
		const char *end = strptime(text, formats[i], &found);

		if (end) {
			*clock = found;
			return *end == '.' ? end + 1 + strspn(end + 1, DIGITS) : end;
		}
	}
	return text;
}

/* "Z", "+01:00", "UTC" or "(CEST)". */
static bool read_offset(const char *text, struct stamp *stamp)
{
	char *word __free(malloc) = allocated(strndup(text, strcspn(text, ")")));
	struct tm zone = {};

	if (*(strptime(word, "%z", &zone) ?: "?"))
		return zone_abbreviation(strcmp(word, "z") ? word : "UTC", stamp->reading,
					 &stamp->offset);
	stamp->offset = zone.tm_gmtoff;
	return true;
}

const char *notation_read_stamp(struct notation notation, const char *text, struct stamp *stamp)
{
	struct tm clock = {}, normal;
	const char *problem = read_date(notation, &text, &clock);

	if (problem)
		return problem;
	text = read_time_of_day(text, &clock);
	text += strspn(text, " (");
	normal = clock;
	*stamp = (struct stamp){ .reading = timegm(&normal), .has_offset = *text };
	if (normal.tm_mday != clock.tm_mday || normal.tm_mon != clock.tm_mon)
		return "is not in the calendar; check the day";
	return !*text || read_offset(text, stamp) ? NULL : NOT_A_TIME;
}

int stamp_moments(struct stamp stamp, __s64 moments[2])
{
	moments[0] = stamp.reading - stamp.offset;
	return stamp.has_offset ? 1 : local_moments(stamp.reading, moments);
}

static const char *skip_sign(const char *text)
{
	return text + (starts_with(text, MINUS_SIGN) ? 3 : *text == '-' || *text == '+');
}

bool looks_like_number(const char *text)
{
	text = skip_sign(text);
	return strpbrk(text, DIGITS) && !text[strspn(text, DIGITS ".,eE+-")] &&
	       !strchr("eE+-", *text) && !looks_like_date(text);
}

/* Whether all of the marks @mark in @text could stand between thousands. */
static bool groups_thousands(const char *text, char mark)
{
	size_t first = strspn(text, DIGITS);

	if (!strchr(text, mark))
		return true;
	if (*text == '0' || first < 1 || first > 3)
		return false;
	for (text += first; *text == mark; text += 4) {
		if (strspn(text + 1, DIGITS) != 3)
			return false;
	}
	return !strchr(text, mark) && tolower(*text) != 'e';
}

void notation_learn_number(struct notation *notation, const char *text)
{
	if (!looks_like_number(text))
		return;
	notation->point |= !groups_thousands(skip_sign(text), '.');
	notation->comma |= !groups_thousands(skip_sign(text), ',');
}

const char *notation_read_number(struct notation notation, const char *text, long double *number)
{
	const char *digits = skip_sign(text);

	char *plain __free(malloc) = xcalloc(strlen(text) + 1, 1), *end = plain;
	char thousands = notation.comma ? '.' : ',';

	if (!looks_like_number(text))
		return "is not a number; write it as 0.31, with no unit";
	if (notation.point && notation.comma && strchr(digits, ','))
		return "has a comma, and other rows have a decimal point; write all of them alike";
	if (!notation.point && !notation.comma && strpbrk(digits, ".,"))
		return "could have decimals or thousands; if they are decimals, add a 0";
	for (const char *at = digits; *at; at++) {
		if (*at != thousands || !groups_thousands(digits, thousands))
			*end++ = *at == ',' ? '.' : *at;
	}
	*number = strtold(plain, &end) * (digits > text && *text != '+' ? -1 : 1);
	return *end ? "is not a number; write it as 0.31, with no unit" : NULL;
}
