/* SPDX-License-Identifier: ((GPL-2.0-only WITH Linux-syscall-note) OR MIT) */
/*
 * The energy of a few RMIDs, in one call: an ioctl of info/PERF_PKG_MON/snapshot, for the
 * programs that come with the module. Documentation/snapshot.md has the rules.
 */
#ifndef _UAPI_AET_GAUGES_H
#define _UAPI_AET_GAUGES_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define AET_MAX_GAUGES	64

/**
 * struct aet_gauges - what some RMIDs have counted on all packages together
 * @count: of @rmids
 * @reserved: 0
 * @rmids: the caller's to fill in
 * @totals: in the counts of core_energy. Each never falls, and only its steps mean anything.
 */
struct aet_gauges {
	__u32 count;
	__u32 reserved;
	__u32 rmids[AET_MAX_GAUGES];
	__u64 totals[AET_MAX_GAUGES];
};

#define AET_IOC_GAUGES	_IOWR(0xAC, 0xE2, struct aet_gauges)

#endif
