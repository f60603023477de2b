// SPDX-License-Identifier: GPL-2.0-only
#include <sys/stat.h>

#include "zone.h"

bool zone_exists(const char *name)
{
	char *path __free(malloc) = xasprintf("%s/%s", getenv("TZDIR") ?: "/usr/share/zoneinfo",
					      name);
	struct stat status;

	/* The folder's other files have a dot or no capital. */
	return *name >= 'A' && *name <= 'Z' && !strchr(name, '.') && !stat(path, &status) &&
	       S_ISREG(status.st_mode);
}

static void set_zone(const char *zone)
{
	if (zone ? setenv("TZ", zone, true) : unsetenv("TZ"))
		out_of_memory();
	tzset();
}

char *zone_enter(const char *zone)
{
	char *former = getenv("TZ") ? xstrdup(getenv("TZ")) : NULL;

	set_zone(zone ?: former);
	return former;
}

void zone_leave(char *former)
{
	set_zone(former);
	free(former);
}

static struct tm local_clock(time_t moment)
{
	struct tm clock = { .tm_zone = "" };

	localtime_r(&moment, &clock);
	return clock;
}

bool zone_abbreviation(const char *name, __s64 near, long *offset)
{
	/* Those that mean the same everywhere, and are not the name of a zone. */
	static const struct {
		const char *name;
		int hours;
	} known[] = {
		{ "UTC", 0 }, { "GMT", 0 }, { "WEST", 1 }, { "CEST", 2 }, { "EEST", 3 },
		{ "EDT", -4 }, { "MDT", -6 }, { "PDT", -7 },
	};

	for (int month = 0; month < 12; month++) {
		struct tm clock = local_clock(near + month * 30 * DAY);

		*offset = clock.tm_gmtoff;
		if (!strcasecmp(name, clock.tm_zone))
			return true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		*offset = known[i].hours * HOUR;
		if (!strcasecmp(name, known[i].name))
			return true;
	}
	return false;
}

int local_moments(__s64 reading, __s64 moments[2])
{
	long offsets[] = {
		local_clock(reading - DAY).tm_gmtoff, local_clock(reading + DAY).tm_gmtoff
	};
	int count = 0;

	for (int i = 0; i < 1 + (offsets[0] != offsets[1]); i++) {
		if (local_clock(reading - offsets[i]).tm_gmtoff == offsets[i])
			moments[count++] = reading - offsets[i];
	}
	return count;
}

__s64 local_day_start(__s64 time, int days)
{
	struct tm day = local_clock(time);
	__s64 moments[2], reading;

	day = (struct tm){
		.tm_year = day.tm_year, .tm_mon = day.tm_mon, .tm_mday = day.tm_mday + days
	};
	/* Midnight can be skipped; every zone's days start on a quarter hour. */
	for (reading = timegm(&day); !local_moments(reading, moments);)
		reading += QUARTER_HOUR;
	return moments[0];
}
