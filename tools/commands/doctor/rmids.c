// SPDX-License-Identifier: GPL-2.0-only
/* Whether a new group would get an RMID that has counters. */
#include "rmids.h"
#include "verdict.h"

/* With fewer RMIDs than this percentage left, the next few groups may get none. */
#define FEW_RMIDS_PERCENT 10

void check_rmids(const struct aet *aet, const struct aet_snapshot *snapshot)
{
	const struct aet_group *group;
	unsigned int offered, counted;
	long usable, left;

	aet_rmids(aet, &offered, &counted);
	usable = counted < offered ? counted : offered;
	left = usable;
	for (size_t i = 0; (group = aet_snapshot_group(snapshot, i)); i++)
		left -= group->exists && group->rmid < usable;
	if (100 * left < FEW_RMIDS_PERCENT * usable)
		verdict(left > 0 ? WARN : FAIL, "RMIDs", "%ld of %ld are left; %s", left, usable,
			"'aet remove --empty' frees those that have no task or CPU");
	else
		verdict(GOOD, "RMIDs", "%ld of %ld are left", left, usable);
	if (offered > counted && aet_info(aet)->source == AET_SOURCE_AETFS)
		verdict(WARN, "RMIDs", "resctrl hands out %u, but only %u have all counters; %s",
			offered, counted, "make groups with 'aet run', which picks those");
}
