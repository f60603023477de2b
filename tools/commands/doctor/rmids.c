// SPDX-License-Identifier: GPL-2.0-only
/* Whether a new group would get an RMID that has counters. */
#include "lib/energy/nodes.h"
#include "limbo.h"
#include "rmids.h"
#include "verdict.h"

/* With fewer RMIDs than this percentage left, the next few groups may get none. */
#define FEW_RMIDS_PERCENT 10

static void report_limbo(const char *mount, long count, bool few_left)
{
	if (count < 0)
		verdict(GOOD, "limbo", "not counted, so fewer RMIDs may be left; %s",
			"that takes root, a mounted tracefs and Linux 6.10");
	else if (!count)
		verdict(GOOD, "limbo", "no RMID is held back");
	else
		verdict(few_left ? WARN : GOOD, "limbo", "%ld RMID(s) %s; raise %s/%s to free them",
			count, "of removed groups are held back until they leave the cache", mount,
			"info/L3_MON/max_threshold_occupancy");
}

void check_rmids(const struct aet *aet, const struct aet_snapshot *snapshot)
{
	const char *mount = aet_info(aet)->mount;
	const struct aet_group *group;
	unsigned int offered, counted;
	long usable, left, in_limbo;
	bool few;

	aet_rmids(aet, &offered, &counted);
	usable = MIN(counted, offered);
	in_limbo = limbo_count(mount, usable);
	left = usable - MAX(in_limbo, 0);
	for (size_t i = 0; (group = aet_snapshot_group(snapshot, i)); i++)
		left -= group->exists && group->rmid < usable;
	/* A group that was removed since the snapshot can be counted twice. */
	left = MAX(left, 0);
	few = 100 * left < FEW_RMIDS_PERCENT * usable;
	if (few)
		verdict(left ? WARN : FAIL, "RMIDs", "%ld of %ld are left; %s", left, usable,
			"'aet remove --empty' frees those that have no task or CPU");
	else
		verdict(GOOD, "RMIDs", "%ld of %ld are left", left, usable);
	if (offered > counted && aet_info(aet)->source == AET_SOURCE_AETFS)
		verdict(WARN, "RMIDs", "resctrl hands out %u, but only %u have all counters; %s",
			offered, counted, "make groups with 'aet run', which picks those");
	report_limbo(mount, in_limbo, few);
}

void check_snc(const struct aet *aet)
{
	switch (snc_detect(CPUS_DIR, aet_info(aet)->mount)) {
	case SNC_OFF:
		verdict(GOOD, "SNC", "off");
		break;
	case SNC_KNOWN:
		verdict(GOOD, "SNC", "on, so each cache's RMIDs are divided among its nodes");
		break;
	case SNC_UNKNOWN:
		verdict(WARN, "SNC", "on, but this kernel does not know it for this CPU, so %s; %s",
			"its memory traffic is wrong, and only --self-test can vouch for energy",
			"update Linux (Clearwater Forest needs 6.19), or turn SNC off in the BIOS");
	}
}
