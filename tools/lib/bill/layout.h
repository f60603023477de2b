/* SPDX-License-Identifier: GPL-2.0-only */
/* The fields that each line of a bill has: the keys, and what those bring with them. */
#ifndef AET_BILL_LAYOUT_H
#define AET_BILL_LAYOUT_H

#include "request.h"

#define MAX_FIELDS (MAX_KEYS + NR_ATTRIBUTES + 2)

/* A line's fields are in this order. */
enum tier {
	TIER_KEY,	/* asked for */
	TIER_SHOWN,	/* people always see it */
	TIER_FIRST,	/* the other FIRST_ATTRIBUTES */
	TIER_LATER,	/* the other attributes that identify a workload */
	TIER_ASIDE,	/* lines that differ only in it are one */
	NR_TIERS
};

struct layout {
	struct field fields[MAX_FIELDS];
	size_t nr_fields;
	size_t ends[NR_TIERS];	/* of each tier's fields */
	/* The place of a field among them, or -1. */
	int owner, host, workload;
	bool only_jobs;		/* other workloads have none of the attributes */
	int finest_time;	/* a type of field, or 0 */
};

struct layout layout_make(const struct request *request, bool several_hosts);
enum tier layout_tier(const struct layout *layout, size_t field);
void free_layout(struct layout *layout);

#endif
