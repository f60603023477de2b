/* SPDX-License-Identifier: GPL-2.0-only */
/* A time for which the history lacks something, and why. */
#ifndef AET_HISTORY_GAP_H
#define AET_HISTORY_GAP_H

#include "lib/base/base.h"

enum gap_cause {
	GAP_BEFORE, GAP_AFTER, GAP_UNRECORDED, GAP_PRUNED, GAP_OFF, GAP_CRASH, GAP_UNMOUNTED,
	GAP_CLOCK, GAP_UNSAMPLED, GAP_COUNTERS, GAP_UNFOLLOWED, GAP_FORGOTTEN, GAP_NO_RAPL,
	GAP_RAPL_UNREAD, GAP_DRAM_UNREAD, GAP_PLATFORM_UNREAD, GAP_WALL_UNREAD, GAP_SNC,
	NR_GAP_CAUSES
};

struct gap {
	enum gap_cause cause;
	__s64 start, end;
};

struct gap_info {
	const char *name;	/* in the history and in reports */
	bool blank;		/* nothing at all is recorded for its time */
	bool lost;		/* energy is missing from its time, or is under a wrong name */
	const char *meaning;
};

extern const struct gap_info gap_causes[NR_GAP_CAUSES];

/* GAP_UNRECORDED for one that a later aet has added. */
enum gap_cause gap_cause_named(const char *name);

#endif
