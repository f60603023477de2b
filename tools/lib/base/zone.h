/* SPDX-License-Identifier: GPL-2.0-only */
/* Time zones: what moment a clock's reading stands for, here or elsewhere. */
#ifndef AET_BASE_ZONE_H
#define AET_BASE_ZONE_H

#include "base.h"

#define MINUTE		60
#define QUARTER_HOUR	(15 * MINUTE)
#define HOUR		3600
#define DAY		86400

/* Whether the system knows a zone such as "America/Chicago". */
bool zone_exists(const char *name);
/* Make @zone, a value of $TZ, the local one until zone_leave() is given the result. */
char *zone_enter(const char *zone);
void zone_leave(char *former);

/* The seconds east of UTC that "CEST" or the like stands for, in the year around @near. */
bool zone_abbreviation(const char *name, __s64 near, long *offset);

/*
 * The moments at which the local clock shows @reading, which is counted as UTC would be.
 * Returns how many: none if clocks skip it, and two, the earlier first, if they go back.
 */
int local_moments(__s64 reading, __s64 moments[2]);
/* The first moment of the local day that is so many @days after that of @time. */
__s64 local_day_start(__s64 time, int days);

#endif
