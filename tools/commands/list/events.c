// SPDX-License-Identifier: GPL-2.0-only
/* The events, with their meanings or the reasons for their absence. */
#include <string.h>

#include "listing.h"

enum { NAME, UNIT, MEANING, DESCRIPTION, ABSENT, NR_COLUMNS };

static struct column columns[NR_COLUMNS] = {
	[NAME] = { "name", "EVENT", COLUMN_TEXT, IN_ALL, "as -e takes it" },
	[UNIT] = { "unit", "UNIT", COLUMN_TEXT, IN_ALL, "of its counts" },
	[MEANING] = { "meaning", "MEANING", COLUMN_TEXT, IN_TEXT, "one of the next two" },
	[DESCRIPTION] = { "description", "DESCRIPTION", COLUMN_TEXT, IN_DATA, "what it counts" },
	[ABSENT] = { "absent", "ABSENT", COLUMN_TEXT, IN_DATA, "why it is not counted here" },
};

/* @absence is NULL for an event that is counted. */
static void list_event(struct table *table, const struct aet_event *event, const char *absence)
{
	char *reason __free(malloc) = absence ? xasprintf("Absent: %s", absence) : NULL;
	char description[DESCRIPTION_SIZE];
	const struct cell cells[NR_COLUMNS] = {
		[NAME].text = event->name, [UNIT].text = event->unit,
		[MEANING].text = reason ?: description,
		[DESCRIPTION].text = description, [ABSENT].text = absence,
	};

	aet_event_describe(event->name, description, sizeof(description));
	table_add_row(table, cells, absence ? LOOK_DIM : LOOK_PLAIN);
}

/* The first built-in event of that name, in the layout with that @guid unless it is NULL. */
static const struct aet_event *find_known(const char *name, const char *guid)
{
	const struct aet_event *known;
	const char *its_guid;

	for (size_t i = 0; (known = aet_event_known(i, &its_guid)); i++) {
		if (!strcmp(known->name, name) && !strcmp(its_guid, guid ?: its_guid))
			break;
	}
	return known;
}

static char *explain_absence(const struct aet_regions *regions, const char *event)
{
	const struct aet_region *region;
	const char *unknown = NULL;

	for (size_t i = 0; (region = aet_regions_get(regions, i)); i++) {
		if (find_known(event, region->guid))
			return xasprintf("%s is %s: %s", region->guid, region->state,
					 region->reason);
		if (!strcmp(region->state, "unknown"))
			unknown = region->guid;
	}
	if (unknown)
		return xasprintf("perhaps in %s, which has no layout; run 'aet doctor'", unknown);
	return xstrdup(regions->count ? "this machine does not count it" :
					"Linux's own driver does not offer it here");
}

static void fill(const struct listing *listing, struct table *table)
{
	const struct aet_snapshot *snapshot = listing->snapshot;
	const struct aet_event *known;

	for (size_t i = 0; i < snapshot->nr_events; i++)
		list_event(table, &snapshot->events[i], NULL);
	for (size_t i = 0; (known = aet_event_known(i, NULL)); i++) {
		char *absence __free(malloc) = NULL;

		if (aet_snapshot_find_event(snapshot, known->name) >= 0 ||
		    known != find_known(known->name, NULL))
			continue;
		absence = explain_absence(snapshot->regions, known->name);
		list_event(table, known, absence);
	}
}

struct subject list_events(void)
{
	return (struct subject){ "events", columns, NR_COLUMNS, fill };
}
