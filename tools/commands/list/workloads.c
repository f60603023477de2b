// SPDX-License-Identifier: GPL-2.0-only
/* The groups as workloads, by kind and name. */
#include <math.h>
#include <string.h>

#include "cli/error.h"
#include "lib/workload/workload.h"
#include "list.h"

enum { KIND, NAME, JOULES, FLAGS, USER, NAMESPACE, POD, CONTAINER, CGROUP, GROUP, NR_COLUMNS };

static const struct column columns[NR_COLUMNS] = {
	[KIND] = { "kind", "KIND", CELL_TEXT, COLUMN_BOTH, "such as service or container" },
	[NAME] = { "name", "WORKLOAD", CELL_TEXT, COLUMN_BOTH, "as --workload takes it" },
	[JOULES] = { "joules", "JOULES", CELL_JOULES, COLUMN_BOTH, "with what it has lent" },
	[FLAGS] = { "flags", "FLAGS", CELL_FLAGS, COLUMN_BOTH, "reasons to doubt its counts" },
	[USER] = { "user", "USER", CELL_TEXT, COLUMN_SPARSE | COLUMN_JSON, "whose it is" },
	[NAMESPACE] = { "namespace", "NAMESPACE", CELL_TEXT, COLUMN_JSON, "in Kubernetes" },
	[POD] = { "pod", "POD", CELL_TEXT, COLUMN_JSON, "likewise" },
	[CONTAINER] = { "container", "CONTAINER", CELL_TEXT, COLUMN_JSON, "its runtime's name" },
	[CGROUP] = { "cgroup", "CGROUP", CELL_TEXT, COLUMN_JSON, "as in /proc/PID/cgroup" },
	[GROUP] = { "group", "GROUP", CELL_TEXT, COLUMN_JSON, "in resctrl" },
};

struct entry {
	const struct aet_group *group;
	struct aet_workload *workload;
};

static const char *if_any(const char *text)
{
	return *text ? text : NULL;
}

static void list_workload(const struct listing *listing, struct sheet *sheet, struct entry entry)
{
	const struct aet_workload *workload = entry.workload;
	struct cell cells[NR_COLUMNS] = {
		[KIND].text = workload->kind,
		[NAME].text = workload->name,
		[JOULES].number = NAN,
		[USER].text = if_any(workload->user),
		[NAMESPACE].text = if_any(workload->pod_namespace),
		[POD].text = if_any(workload->pod),
		[CONTAINER].text = if_any(workload->container),
		[CGROUP].text = if_any(workload->cgroup),
		[GROUP].text = entry.group->path,
	};

	listing_add_energy(listing, entry.group, &cells[JOULES]);
	cells[FLAGS].flags = cells[JOULES].flags | (workload->shared ? AET_SHARED : 0);
	sheet_add_row(sheet, cells, !entry.group->exists);
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return strcmp(a->workload->kind, b->workload->kind) ?:
	       strverscmp(a->workload->name, b->workload->name);
}

/* Those that have ended lately too, so that the rows add up to the machine. */
static void list_workloads(const struct listing *shared, struct sheet *sheet)
{
	struct aet_snapshot *snapshot __free(snapshot) = NULL;
	struct entry *entries __free(malloc) = NULL;
	bool following = follow_is_running();
	struct listing listing = *shared;

	must(aet_snapshot_read(listing.aet, &snapshot));
	aet_snapshot_bill_lenders(snapshot);
	listing.snapshot = snapshot;
	entries = xcalloc(snapshot->nr_groups, sizeof(*entries));
	for (size_t i = 0; i < snapshot->nr_groups; i++) {
		entries[i].group = aet_snapshot_group(snapshot, i);
		entries[i].workload = workload_of(entries[i].group, following);
	}
	qsort(entries, snapshot->nr_groups, sizeof(*entries), compare_entries);
	for (size_t i = 0; i < snapshot->nr_groups; i++) {
		list_workload(&listing, sheet, entries[i]);
		free(entries[i].workload);
	}
}

const struct table workload_table = { "workloads", columns, NR_COLUMNS, list_workloads };
