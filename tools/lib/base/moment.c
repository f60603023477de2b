// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "moment.h"

#define MAX_SECONDS	(1LL << 37)
#define NOT_A_TIME	"is not a time; write it as '2026-11-30 18:00', yesterday or '2 h ago'"

/* A month and a year are as long as systemd has them. */
static const struct {
	const char *names;
	double seconds;
} units[] = {
	{ " s sec second seconds ", 1 }, { " m min minute minutes ", MINUTE },
	{ " h hr hour hours ", HOUR }, { " d day days ", DAY }, { " w week weeks ", 7 * DAY },
	{ " M month months ", 2629800 }, { " y year years ", 31557600 },
};

/* Only "m" and "M" differ by their case. Without a unit it is seconds. */
static double unit_seconds(const char *text, int length)
{
	char *word __free(malloc) = xasprintf(" %.*s ", length, text);

	for (size_t i = 0; length && i < ARRAY_SIZE(units); i++) {
		if (tolower(*text) == 'm' && length == 1 ? strstr(units[i].names, word) :
							   strcasestr(units[i].names, word))
			return units[i].seconds;
	}
	return length ? NAN : 1;
}

/* Such as "1h 30 min", up to @end. NAN if it is not one. */
static double parse_span(const char *text, const char *end)
{
	double sum = text < end ? 0 : NAN;

	while (text < end) {
		size_t digits = strspn(text, "0123456789."), letters = 0;
		char *rest;
		double count = strtod(text, &rest);

		if (!digits || rest != text + digits)
			return NAN;
		text += digits + (text[digits] == ' ');
		while (text + letters < end && isalpha(text[letters]))
			letters++;
		sum += count * unit_seconds(text, letters);
		text += letters + (text[letters] == ' ');
	}
	return sum;
}

static bool ends_with(const char *text, const char *word)
{
	return strlen(text) >= strlen(word) && !strcasecmp(strchr(text, '\0') - strlen(word), word);
}

static double parse_relative(const char *text, __s64 now)
{
	const char *end = strchr(text, '\0');

	if (*text == '@')
		return parse_span(text + 1, end);
	if (*text == '+' || *text == '-')
		return now + (*text == '+' ? 1 : -1) * parse_span(text + 1, end);
	if (ends_with(text, " ago"))
		return now - parse_span(text, end - strlen(" ago"));
	return ends_with(text, " left") ? now + parse_span(text, end - strlen(" left")) : NAN;
}

static __s64 day_start(struct tm day)
{
	day.tm_hour = 12;
	day.tm_isdst = -1;
	return local_day_start(mktime(&day), 0);
}

static const char *from_local_time(__s64 reading, __s64 *moment)
{
	__s64 moments[2];
	int count = local_moments(reading, moments);

	if (count > 1)
		return "comes twice as the clocks go back; add its offset, such as +02:00";
	if (!count)
		return "is skipped as the clocks go on; choose another";
	*moment = moments[0];
	return NULL;
}

/* Take the first of the formats that fits. */
static bool take(const char **text, struct tm *clock, const char *const *formats)
{
	for (; *formats; formats++) {
		struct tm found = *clock;
		const char *end = strptime(*text, *formats, &found);

		if (end) {
			*clock = found;
			*text = end;
			return true;
		}
	}
	return false;
}

static const char *parse_absolute(const char *text, time_t now, __s64 *moment)
{
	static const char *const weekdays[] = { "%a ", NULL };
	static const char *const dates[] = { "%y-%m-%d", "%Y-%m-%d", "%d.%m.%Y", NULL };
	static const char *const times[] = { " %T", " %R", "T%T", "T%R", NULL };
	static const char *const zones[] = { " %z", NULL };
	bool has_date, has_time, has_zone;
	struct tm clock, normal;
	int weekday;

	localtime_r(&now, &clock);
	clock = (struct tm){
		.tm_year = clock.tm_year, .tm_mon = clock.tm_mon, .tm_mday = clock.tm_mday
	};
	weekday = take(&text, &clock, weekdays) ? clock.tm_wday : -1;
	has_date = take(&text, &clock, dates);
	has_time = take(&text, &clock, times);
	if (has_time && *text == '.')
		text += 1 + strspn(text + 1, "0123456789");
	has_zone = take(&text, &clock, zones);
	if (*text || (!has_date && !has_time) || clock.tm_year < 0)
		return NOT_A_TIME;
	normal = clock;
	*moment = timegm(&normal) - clock.tm_gmtoff;
	if (normal.tm_mday != clock.tm_mday || (weekday >= 0 && weekday != normal.tm_wday))
		return "is not in the calendar; check the day";
	if (has_zone)
		return NULL;
	if (clock.tm_hour || clock.tm_min || clock.tm_sec)
		return from_local_time(*moment, moment);
	*moment = day_start(clock);
	return NULL;
}

/* With single spaces, and none at the ends. */
static char *squeeze(const char *text)
{
	char *copy = xcalloc(strlen(text) + 1, 1), *end = copy;

	for (; *text; text++) {
		if (!isspace(*text))
			*end++ = *text;
		else if (end > copy && text[1] && !isspace(text[1]))
			*end++ = ' ';
	}
	return copy;
}

static const char *parse_local(const char *text, __s64 now, __s64 *moment)
{
	static const char *const days[] = { "yesterday", "today", "tomorrow" };
	double relative = strcasecmp(text, "now") ? parse_relative(text, now) : now;

	for (int i = 0; i < (int)ARRAY_SIZE(days); i++) {
		if (!strcasecmp(text, days[i]))
			relative = local_day_start(now, i - 1);
	}
	if (!strcasecmp(text, "epoch"))
		relative = 0;
	if (isnan(relative))
		return parse_absolute(text, now, moment);
	if (fabs(relative) > MAX_SECONDS)
		return "is thousands of years away; choose a nearer time";
	*moment = relative;
	return NULL;
}

/* Cut a zone off the end of @text, and return it as a value of $TZ, to be freed; or NULL. */
static char *take_zone(char *text, __s64 now)
{
	char *space = strrchr(text, ' '), *zone = NULL;
	long offset;

	if (!space || !isalpha(space[1]))
		return NULL;
	/* POSIX counts westwards. */
	if (zone_abbreviation(space + 1, now, &offset))
		zone = xasprintf("ZONE%c%ld:%ld", offset < 0 ? '+' : '-', labs(offset) / HOUR,
				 labs(offset) % HOUR / MINUTE);
	else if (zone_exists(space + 1))
		zone = xasprintf(":%s", space + 1);
	if (zone)
		*space = '\0';
	return zone;
}

const char *parse_moment(const char *typed, __s64 now, __s64 *moment)
{
	char *text __free(malloc) = squeeze(typed);
	char *zone __free(malloc) = take_zone(text, now);
	char *former = zone_enter(zone), *space = strrchr(text, ' ');
	const char *problem = parse_local(text, now, moment);

	zone_leave(former);
	if (!problem || zone || !space || !isupper(space[1]))
		return problem;
	*space = '\0';
	return parse_local(text, now, moment) ? problem :
	       "has a zone that is not known here; write it as Europe/Berlin, UTC or +02:00";
}

const char *parse_month(const char *typed, __s64 now, __s64 *since, __s64 *until)
{
	char *text __free(malloc) = squeeze(typed);
	time_t moment = now;
	struct tm month;

	localtime_r(&moment, &month);
	if (!strcasecmp(text, "last"))
		month.tm_mon--;
	else if (strcasecmp(text, "this") &&
		 (strspn(text, "0123456789") != 4 || *(strptime(text, "%Y-%m", &month) ?: "?")))
		return "is not a month; write it as 2026-11, this or last";
	month.tm_mday = 1;
	*since = day_start(month);
	month.tm_mon++;
	*until = day_start(month);
	return NULL;
}

struct phrase format_moment(__s64 moment, const char *format)
{
	struct phrase phrase = { "?" };
	time_t time = moment;
	struct tm local;

	if (localtime_r(&time, &local))
		strftime(phrase.text, sizeof(phrase.text), format, &local);
	return phrase;
}

struct phrase format_duration(__s64 seconds)
{
	struct phrase phrase;

	if (seconds < 2 * MINUTE)
		snprintf(phrase.text, sizeof(phrase.text), "%lld s", seconds);
	else if (seconds < HOUR)
		snprintf(phrase.text, sizeof(phrase.text), "%lld min", seconds / MINUTE);
	else if (seconds < 2 * DAY)
		snprintf(phrase.text, sizeof(phrase.text), "%lld h %lld min", seconds / HOUR,
			 seconds % HOUR / MINUTE);
	else
		snprintf(phrase.text, sizeof(phrase.text), "%lld days %lld h", seconds / DAY,
			 seconds % DAY / HOUR);
	return phrase;
}
