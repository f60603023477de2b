// SPDX-License-Identifier: GPL-2.0-only
/* The groups, with their energy. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "list.h"

enum { PATH, KIND, RMID, TASKS, OWN, INCLUSIVE, FLAGS, CPUS, WORKLOAD, NR_COLUMNS };

static const struct column columns[NR_COLUMNS] = {
	[PATH] = { "path", "GROUP", CELL_TEXT, COLUMN_BOTH, "from resctrl's root" },
	[KIND] = { "kind", "KIND", CELL_TEXT, COLUMN_BOTH, "control or monitor" },
	[RMID] = { "rmid", "RMID", CELL_NUMBER, COLUMN_BOTH, "as perf and sysfs take it" },
	[TASKS] = { "tasks", "TASKS", CELL_NUMBER, COLUMN_BOTH, "its own threads" },
	[OWN] = { "own_joules", "OWN J", CELL_JOULES, COLUMN_BOTH, "without its monitor groups" },
	[INCLUSIVE] = { "inclusive_joules", "INCLUSIVE J", CELL_JOULES, COLUMN_BOTH, "with them" },
	[FLAGS] = { "flags", "FLAGS", CELL_FLAGS, COLUMN_BOTH, "reasons to doubt its counts" },
	[CPUS] = { "cpus", "CPUS", CELL_TEXT, COLUMN_SPARSE | COLUMN_JSON, "that count for it" },
	[WORKLOAD] = { "workload", "WORKLOAD", CELL_TEXT, COLUMN_SPARSE | COLUMN_JSON,
		       "that aet follow made it for" },
};

static void add_joules(struct cell *sum, double joules)
{
	sum->number = (isnan(sum->number) ? 0 : sum->number) + joules;
}

void listing_add_energy(const struct listing *listing, const struct aet_group *group,
			struct cell *sum)
{
	int event = aet_snapshot_find_event(listing->snapshot, AET_ENERGY_EVENT);

	for (size_t i = 0; i < listing->topology.count; i++) {
		struct aet_count count =
			aet_group_count(group, listing->topology.packages[i].id, event);

		sum->flags |= count.flags | (count.known ? 0 : AET_UNAVAILABLE);
		if (count.known)
			add_joules(sum, aet_event_value(&listing->snapshot->events[event],
							count.value));
	}
}

/* Where there are no totals to read, the rows serve. */
static struct cell add_rows(const struct listing *listing, const struct aet_group *group)
{
	struct cell sum = { .number = NAN };
	const struct aet_group *other;

	for (size_t i = 0; (other = aet_snapshot_group(listing->snapshot, i)); i++) {
		if (other == group || other->parent == group->id)
			listing_add_energy(listing, other, &sum);
	}
	return sum;
}

/* The counter files, since they keep what a control group's earlier children used. */
static struct cell inclusive_energy(const struct listing *listing, const struct aet_group *group)
{
	struct cell sum = { .number = NAN };
	double joules;

	for (size_t i = 0; i < listing->topology.count; i++) {
		int err = aet_group_read_total(listing->aet, group->path,
					       listing->topology.packages[i].id, AET_ENERGY_EVENT,
					       &joules);

		if (err == -ENODATA)
			return add_rows(listing, group);
		if (err)
			sum.flags = AET_UNAVAILABLE;
		else
			add_joules(&sum, joules);
	}
	return sum;
}

static void list_group(const struct listing *listing, struct sheet *sheet,
		       const struct aet_group *group)
{
	struct cell cells[NR_COLUMNS] = {
		[PATH].text = group->path,
		[KIND].text = aet_group_kind_name(group->kind),
		[RMID].number = group->rmid < 0 ? NAN : group->rmid,
		[OWN].number = NAN,
	};

	pid_t *tids __free(malloc) = NULL;
	struct aet_workload *workload __free(malloc) = NULL;
	char *cpus __free(malloc) = NULL;
	int nr_tasks = aet_group_tasks(listing->aet, group->path, &tids);

	if (!aet_workload_read(group->path, &workload))
		cells[WORKLOAD].text = workload->name;
	cells[TASKS].number = nr_tasks < 0 ? NAN : nr_tasks;
	if (!aet_group_cpus(listing->aet, group->path, &cpus) && *cpus)
		cells[CPUS].text = cpus;
	listing_add_energy(listing, group, &cells[OWN]);
	cells[INCLUSIVE] = group->kind == AET_GROUP_MONITOR ? cells[OWN] :
							      inclusive_energy(listing, group);
	cells[FLAGS].flags = cells[OWN].flags;
	sheet_add_row(sheet, cells, false);
}

/* Each control group, and then its monitor groups. */
static int compare_groups(const void *left, const void *right)
{
	const struct aet_group *const *a = left, *const *b = right;
	char above_a[AET_PATH_SIZE], above_b[AET_PATH_SIZE];

	aet_path_control((*a)->path, above_a);
	aet_path_control((*b)->path, above_b);
	return strverscmp(above_a, above_b) ?: strverscmp((*a)->path, (*b)->path);
}

static void list_groups(const struct listing *listing, struct sheet *sheet)
{
	const struct aet_group **sorted __free(malloc) =
		xcalloc(listing->snapshot->nr_groups, sizeof(*sorted));
	const struct aet_group *group;
	size_t count = 0;

	for (size_t i = 0; (group = aet_snapshot_group(listing->snapshot, i)); i++) {
		if (group->exists)
			sorted[count++] = group;
	}
	qsort(sorted, count, sizeof(*sorted), compare_groups);
	for (size_t i = 0; i < count; i++)
		list_group(listing, sheet, sorted[i]);
}

const struct table group_table = { "groups", columns, NR_COLUMNS, list_groups };
