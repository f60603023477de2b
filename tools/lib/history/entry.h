/* SPDX-License-Identifier: GPL-2.0-only */
/* What one sample adds to the history. */
#ifndef AET_HISTORY_ENTRY_H
#define AET_HISTORY_ENTRY_H

#include "entrant.h"
#include "gap.h"
#include "lib/energy/energy.h"

/* One workload's part of an entry. */
struct use {
	struct entrant *entrant;
	struct entrant *former;	/* what it went by before more was known of it, or NULL */
	__u64 start, end;	/* in nanoseconds, within the entry's */
	__u64 existed_ms;
	__s64 born;
	struct energy energy;	/* none, if it only existed */
	unsigned int flags;
};

struct entry {
	__u64 start, end;	/* in nanoseconds */
	__u64 ns;		/* how long it really took, whatever the clock did */
	unsigned int cpus;
	struct use *uses;
	size_t nr_uses;
	struct meters meters;
	struct gap gaps[NR_GAP_CAUSES];
	size_t nr_gaps;
};

static inline void free_entry(struct entry *entry)
{
	for (size_t i = 0; i < entry->nr_uses; i++) {
		entrant_put(entry->uses[i].entrant);
		entrant_put(entry->uses[i].former);
	}
	free(entry->uses);
}

#endif
