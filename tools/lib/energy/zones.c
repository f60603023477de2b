// SPDX-License-Identifier: GPL-2.0-only
/*
 * powercap's zones and hwmon's meter. A zone's number is not its package's, and
 * intel-rapl-mmio, where there is one, only repeats a package.
 */
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "zones.h"

#define ZONES	"/sys/class/powercap/intel-rapl:*"
#define METERS	"/sys/class/hwmon/hwmon*"
/* No server draws this. Some kernels pass on firmware's "unknown" as megawatts or more. */
#define MAX_MICROWATTS 100000000000ULL

static bool read_number(const char *dir, const char *file, __u64 *value)
{
	char *text __free(malloc) = read_file("%s/%s", dir, file), *end;

	if (!text)
		return false;
	*value = strtoull(text, &end, 10);
	return end > text && !*end;
}

/* "package-N", or "package-N-die-M". */
static bool read_package(const char *dir, struct counter *counter)
{
	char *name __free(malloc) = read_file("%s/name", dir);

	return name && sscanf(name, "package-%d-die-%llu", &counter->package, &counter->id) > 0;
}

static bool has_name(const char *dir, const char *wanted)
{
	char *name __free(malloc) = read_file("%s/name", dir);

	return name && !strcmp(name, wanted);
}

static bool identify_zone(char *dir, struct counter *counter)
{
	char *colon = strrchr(dir, ':');
	bool found;

	counter->kind = has_name(dir, "psys") ? COUNTER_PLATFORM :
			has_name(dir, "dram") ? COUNTER_DRAM : COUNTER_PACKAGE;
	if (counter->kind != COUNTER_DRAM)
		return counter->kind == COUNTER_PLATFORM || read_package(dir, counter);
	/* intel-rapl:0:1 belongs to intel-rapl:0. */
	*colon = '\0';
	found = read_package(dir, counter);
	*colon = ':';
	return found;
}

/* Older kernels keep an ACPI meter's files on its device. */
static void read_meter(const char *dir, struct mark *mark)
{
	char *device __free(malloc) = xasprintf("%s/device", dir);
	struct counter wall = { .kind = COUNTER_WALL };

	if (has_name(device, "power_meter"))
		dir = device;
	else if (!has_name(dir, "power_meter"))
		return;
	mark->has_meter = true;
	if (read_number(dir, "power1_average", &wall.at.value) && wall.at.value &&
	    wall.at.value < MAX_MICROWATTS)
		mark_add(mark, wall);
}

void zones_read(struct mark *mark)
{
	glob_t zones = {}, meters = {};

	glob(ZONES, 0, NULL, &zones);
	for (size_t i = 0; i < zones.gl_pathc; i++) {
		struct counter counter = {};
		char *dir = zones.gl_pathv[i];

		if (identify_zone(dir, &counter) &&
		    read_number(dir, "energy_uj", &counter.at.value) &&
		    read_number(dir, "max_energy_range_uj", &counter.range))
			mark_add(mark, counter);
	}
	globfree(&zones);
	glob(METERS, 0, NULL, &meters);
	for (size_t i = 0; i < meters.gl_pathc && !mark_count(mark, COUNTER_WALL, 0); i++)
		read_meter(meters.gl_pathv[i], mark);
	globfree(&meters);
}

const char *zones_explain_absence(void)
{
	const char *why = "Linux shows no RAPL zones; load intel_rapl_tpmi, which came in 6.5";
	glob_t zones = {};
	__u64 value;

	errno = 0;
	if (!glob(ZONES, 0, NULL, &zones))
		why = !read_number(zones.gl_pathv[0], "energy_uj", &value) && errno == EACCES ?
		      "only root can read RAPL; use sudo" :
		      "a package's RAPL zone is missing, or has jumped; see /sys/class/powercap";
	globfree(&zones);
	return why;
}
