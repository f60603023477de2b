// SPDX-License-Identifier: GPL-2.0-only
/* The groups, with their energy. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "listing.h"

enum { PATH, KIND, RMID, TASKS, OWN, INCLUSIVE, FLAGS, CPUS, WORKLOAD, NR_COLUMNS };

static struct column columns[NR_COLUMNS] = {
	[PATH] = { "path", "GROUP", COLUMN_TEXT, IN_ALL, "from resctrl's root" },
	[KIND] = { "kind", "KIND", COLUMN_TEXT, IN_ALL, "control or monitor" },
	[RMID] = { "rmid", "RMID", COLUMN_COUNT, IN_ALL, "as perf and sysfs take it" },
	[TASKS] = { "tasks", "TASKS", COLUMN_COUNT, IN_ALL, "its own threads" },
	[OWN] = JOULES_COLUMN("own_joules", "OWN J", "without its monitor groups"),
	[INCLUSIVE] = JOULES_COLUMN("inclusive_joules", "INCLUSIVE J", "with them"),
	[FLAGS] = { "flags", "FLAGS", COLUMN_FLAGS, IN_ALL, "reasons to doubt its counts" },
	[CPUS] = { "cpus", "CPUS", COLUMN_TEXT, IF_USED | IN_DATA, "that count for it" },
	[WORKLOAD] = { "workload", "WORKLOAD", COLUMN_TEXT, IF_USED | IN_DATA,
		       "that it counts for now" },
};

static void add_own(const struct listing *listing, const struct aet_group *group, struct cell *sum)
{
	int event = aet_snapshot_find_event(listing->snapshot, AET_ENERGY_EVENT);

	for (size_t i = 0; i < listing->topology.count; i++)
		cell_add_count(sum, listing->snapshot, event,
			       aet_group_count(group, listing->topology.packages[i].id, event));
}

/* Where there are no totals to read, the rows serve. */
static struct cell add_rows(const struct listing *listing, const struct aet_group *group)
{
	struct cell sum = { .number = NAN };
	const struct aet_group *other;

	for (size_t i = 0; (other = aet_snapshot_group(listing->snapshot, i)); i++) {
		if (other == group || other->parent == group->id)
			add_own(listing, other, &sum);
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
			cell_add(&sum, joules);
	}
	return sum;
}

static void list_group(const struct listing *listing, struct table *table,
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
	add_own(listing, group, &cells[OWN]);
	cells[INCLUSIVE] = group->kind == AET_GROUP_MONITOR ? cells[OWN] :
							      inclusive_energy(listing, group);
	cells[FLAGS].flags = cells[OWN].flags;
	table_add_row(table, cells, LOOK_PLAIN);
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

static void fill(const struct listing *listing, struct table *table)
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
		list_group(listing, table, sorted[i]);
}

struct subject list_groups(void)
{
	return (struct subject){ "groups", columns, NR_COLUMNS, fill };
}
