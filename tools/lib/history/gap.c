// SPDX-License-Identifier: GPL-2.0-only
#include "gap.h"

#define BLANK	.blank = true
#define LOST	.lost = true

const struct gap_info gap_causes[NR_GAP_CAUSES] = {
	[GAP_BEFORE] = { "before", BLANK, LOST, "the history had not begun" },
	[GAP_AFTER] = { "after", BLANK, LOST,
		"the records end here: the recorder is not running, or this is a copy" },
	[GAP_UNRECORDED] = { "unrecorded", BLANK, LOST,
		"the history has no record of this time" },
	[GAP_PRUNED] = { "pruned", BLANK, LOST,
		"the records were deleted with 'aet history prune'" },
	[GAP_OFF] = { "off", BLANK, LOST,
		"nothing was counted: the machine was off, or not recording" },
	[GAP_CRASH] = { "crash", BLANK, LOST,
		"nothing was counted: the machine stopped without warning" },
	[GAP_UNMOUNTED] = { "unmounted", BLANK, LOST,
		"nothing was counted: the counters were unmounted" },
	[GAP_CLOCK] = { "clock", BLANK,
		.meaning = "the clock was set across this time; no energy is lost" },
	[GAP_UNSAMPLED] = { "unsampled",
		.meaning = "the recorder was not running, so use is spread evenly" },
	[GAP_COUNTERS] = { "counters", LOST,
		"a package's core counters failed, so its energy is missing or is counted later" },
	[GAP_UNFOLLOWED] = { "unfollowed", LOST,
		"aet follow was not running, so new work was billed to whatever started it" },
	[GAP_FORGOTTEN] = { "forgotten", LOST,
		"some workloads were gone before they were recorded, and are billed as (removed)" },
	[GAP_NO_RAPL] = { "no-rapl",
		.meaning = "core energy only: Linux showed no RAPL zones (intel_rapl_tpmi)" },
	[GAP_RAPL_UNREAD] = { "rapl-unread", LOST,
		"a package has core energy only: RAPL was not read in time" },
	[GAP_DRAM_UNREAD] = { "dram-unread", LOST,
		"the memory's energy is missing: RAPL was not read in time" },
	[GAP_PLATFORM_UNREAD] = { "platform-unread", LOST,
		"the platform's energy is missing: RAPL was not read in time" },
	[GAP_WALL_UNREAD] = { "meter-unread", LOST,
		"the energy at the wall is missing: the power meter gave no reading" },
	[GAP_SNC] = { "snc", .meaning =
		"DRAM goes by core energy: this kernel miscounts memory traffic under SNC" },
};

enum gap_cause gap_cause_named(const char *name)
{
	for (int cause = 0; cause < NR_GAP_CAUSES; cause++) {
		if (!strcmp(name, gap_causes[cause].name))
			return cause;
	}
	return GAP_UNRECORDED;
}
