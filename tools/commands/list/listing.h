/* SPDX-License-Identifier: GPL-2.0-only */
/* aet list has a table of each kind of thing. */
#ifndef AET_LIST_LISTING_H
#define AET_LIST_LISTING_H

#include <math.h>

#include "lib/table/table.h"

struct listing {
	struct aet *aet;
	struct aet_snapshot *snapshot;
	struct aet_topology topology;
};

struct subject {
	const char *name;
	struct column *columns;
	size_t nr_columns;
	void (*fill)(const struct listing *listing, struct table *table);
};

struct subject list_groups(void);
struct subject list_events(void);
struct subject list_workloads(void);

#define JOULES_COLUMN(name, title, help) { name, title, COLUMN_AMOUNT, IN_ALL, help, NULL, 3, 0 }

/* @sum starts as NAN. */
static inline void cell_add(struct cell *sum, double joules)
{
	sum->number = (isnan(sum->number) ? 0 : sum->number) + joules;
}

static inline void cell_add_count(struct cell *sum, const struct aet_snapshot *snapshot, int event,
				  struct aet_count count)
{
	sum->flags |= count.flags | (count.known ? 0 : AET_UNAVAILABLE);
	if (count.known)
		cell_add(sum, aet_event_value(&snapshot->events[event], count.value));
}

#endif
