/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_MATCH_H
#define _AET_MATCH_H

#include "counters/machine.h"
#include "counters/region.h"

/* These need the machine's lock. Only a lack of memory is an error. */
int aet_region_match(struct aet_machine *machine, struct aet_region *region);
int aet_region_refuse(struct aet_machine *machine, struct aet_region *region, const char *reason);

#endif
