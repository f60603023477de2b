// SPDX-License-Identifier: GPL-2.0-only
/* The accounts, by kind and name. */
#include "cli/error.h"
#include "lib/base/moment.h"
#include "lib/workload/accounts.h"
#include "listing.h"

#define ISO_8601 "%FT%T%z"

/* The attributes' columns come first. */
enum { JOULES = NR_ATTRIBUTES, FLAGS, GROUP, ESTIMATED, SINCE, ENDED, NR_COLUMNS };

static struct column columns[NR_COLUMNS] = {
	[JOULES] = JOULES_COLUMN("joules", NULL, "from SINCE on, with what it has lent"),
	[FLAGS] = { "flags", NULL, COLUMN_FLAGS, IN_ALL, "reasons to doubt its counts" },
	[GROUP] = { "group", NULL, COLUMN_TEXT, IN_DATA, "in resctrl, while it has one to itself" },
	[ESTIMATED] = JOULES_COLUMN("core_estimated", "ESTIMATED",
				    "the part of its joules that was dealt out of pools"),
	[SINCE] = { "since", NULL, COLUMN_TEXT, IN_ALL, "when counting began" },
	[ENDED] = { "ended", NULL, COLUMN_TEXT, IF_USED | IN_DATA, "when its last task did" },
};

struct entry {
	const struct account *account;
	struct workload workload;
};

static void add_row(const struct listing *listing, const struct accounts *accounts,
		    struct table *table, const struct entry *entry)
{
	const struct workload *workload = &entry->workload;
	const struct account *account = entry->account;
	struct phrase since = format_moment(account->created / NSEC_PER_SEC, ISO_8601);
	struct phrase ended = format_moment(account->removed / NSEC_PER_SEC, ISO_8601);
	struct cell cells[NR_COLUMNS] = {
		[JOULES].number = NAN, [GROUP].text = account->group ? account->group->path : "-",
		[SINCE].text = account->created ? since.text : NULL,
		[ENDED].text = account->removed ? ended.text : NULL,
	};

	for (int i = 0; i < NR_ATTRIBUTES; i++)
		cells[i].text = *workload_get(workload, i) ? workload->values[i] : NULL;
	for (size_t i = 0; i < listing->topology.count; i++) {
		int package = listing->topology.packages[i].id;
		struct aet_count estimated = {
			.value = account_estimated(accounts, account, package), .known = true
		};

		cell_add_count(&cells[JOULES], accounts->snapshot, accounts->event,
			       account_count(accounts, account, package));
		if (estimated.value)
			cell_add_count(&cells[ESTIMATED], accounts->snapshot, accounts->event,
				       estimated);
	}
	cells[FLAGS].flags = cells[JOULES].flags | (cells[ESTIMATED].number ? AET_ESTIMATED : 0);
	table_add_row(table, cells, account->exists ? LOOK_PLAIN : LOOK_DIM);
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *one = left, *other = right;
	const struct workload *a = &one->workload, *b = &other->workload;

	return strcmp(workload_get(a, ATTR_KIND), workload_get(b, ATTR_KIND)) ?:
	       strverscmp(workload_get(a, ATTR_NAME), workload_get(b, ATTR_NAME)) ?:
	       COMPARE(one->account->id, other->account->id);
}

/* Those that have ended lately too, so that the rows add up to the machine. */
static void fill(const struct listing *listing, struct table *table)
{
	struct accounts accounts __free(accounts) = {};
	struct entry *entries __free(malloc) = NULL;

	if (accounts_read(listing->aet, true, &accounts))
		die("%s", accounts_error());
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
