// SPDX-License-Identifier: GPL-2.0-only
/* The accounts, by kind and name. */
#include "cli/error.h"
#include "lib/workload/accounts.h"
#include "listing.h"

/* The attributes' columns come first. */
enum { JOULES = NR_ATTRIBUTES, FLAGS, GROUP, NR_COLUMNS };

static struct column columns[NR_COLUMNS] = {
	[JOULES] = JOULES_COLUMN("joules", NULL, "since it started, with what it has lent"),
	[FLAGS] = { "flags", NULL, COLUMN_FLAGS, IN_ALL, "reasons to doubt its counts" },
	[GROUP] = { "group", NULL, COLUMN_TEXT, IN_DATA, "in resctrl" },
};

struct entry {
	const struct account *account;
	struct workload workload;
};

static void add_row(const struct listing *listing, const struct accounts *accounts,
		    struct table *table, const struct entry *entry)
{
	const struct workload *workload = &entry->workload;
	struct cell cells[NR_COLUMNS] = {
		[JOULES].number = NAN, [GROUP].text = entry->account->group->path
	};

	for (int i = 0; i < NR_ATTRIBUTES; i++)
		cells[i].text = *workload_get(workload, i) ? workload->values[i] : NULL;
	for (size_t i = 0; i < listing->topology.count; i++)
		cell_add_count(&cells[JOULES], accounts->snapshot, accounts->event,
			       account_count(accounts, entry->account,
					     listing->topology.packages[i].id));
	cells[FLAGS].flags = cells[JOULES].flags | workload->flags;
	table_add_row(table, cells, entry->account->exists ? LOOK_PLAIN : LOOK_DIM);
}

static int compare_entries(const void *left, const void *right)
{
	const struct workload *a = &((const struct entry *)left)->workload;
	const struct workload *b = &((const struct entry *)right)->workload;

	return strcmp(workload_get(a, ATTR_KIND), workload_get(b, ATTR_KIND)) ?:
	       strverscmp(workload_get(a, ATTR_NAME), workload_get(b, ATTR_NAME));
}

/* Those that have ended lately too, so that the rows add up to the machine. */
static void fill(const struct listing *listing, struct table *table)
{
	struct accounts accounts __free(accounts) = {};
	struct entry *entries __free(malloc) = NULL;

	must(accounts_read(listing->aet, true, &accounts));
	entries = xcalloc(accounts.count, sizeof(*entries));
	for (size_t i = 0; i < accounts.count; i++) {
		entries[i].account = &accounts.all[i];
		entries[i].workload = account_workload(&accounts, &accounts.all[i]);
	}
	qsort(entries, accounts.count, sizeof(*entries), compare_entries);
	for (size_t i = 0; i < accounts.count; i++) {
		add_row(listing, &accounts, table, &entries[i]);
		free_workload(&entries[i].workload);
	}
}

struct subject list_workloads(void)
{
	for (int i = 0; i < NR_ATTRIBUTES; i++)
		columns[i] = attribute_column(i, i <= ATTR_NAME ? IN_ALL :
					      i <= ATTR_CGROUP ? IN_DATA : BIT(TABLE_JSON));
	return (struct subject){ "workloads", columns, NR_COLUMNS, fill };
}
