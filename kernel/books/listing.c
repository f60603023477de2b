// SPDX-License-Identifier: GPL-2.0-only
/*
 * A copy of the table of groups, which a reader can go through at its own pace
 * with no lock. Every count is in one of its groups, in its @folded, or in a
 * ledger's rest, and stays there whatever becomes of the groups meanwhile.
 */
#include <linux/slab.h>

#include "books/listing.h"

/* Where the next copies go. */
struct room {
	unsigned int nr_packages;
	u64 (*counts)[AET_MAX_EVENTS];
	char *names;
};

static void *copy_repaid(struct room *room, const struct aet_group *group)
{
	void *copy = room->counts;

	if (!group->repaid)
		return NULL;
	room->counts += room->nr_packages;
	return memcpy(copy, group->repaid, room->nr_packages * sizeof(*group->repaid));
}

static void copy_groups(struct aet_listing *listing, const struct list_head *groups,
			struct room *room)
{
	struct aet_group *group;

	list_for_each_entry(group, groups, node) {
		size_t size = strlen(group->name) + 1;

		kref_get(&group->kref);
		listing->groups[listing->nr_groups++] = (struct aet_listed){
			.group = group,
			.parent = group->parent,
			.name = memcpy(room->names, group->name, size),
			.rmid = group->rmid,
			.removed = group->removed,
			.lender = group->lender ? group->lender->id : 0,
			.repaid = copy_repaid(room, group),
		};
		room->names += size;
		listing->rmid_unknown |= group->rmid == AET_NO_RMID;
	}
}

/* The groups come first, then @folded and each lender's @repaid, then the names. */
static size_t size_needed(struct aet_books *books)
{
	struct aet_listing *listing;

	lockdep_assert_held(&books->lock);
	return struct_size(listing, groups, books->nr_listed) +
	       (1 + books->nr_lenders) * books->machine->nr_packages * sizeof(*listing->folded) +
	       books->names_size;
}

static void fill(struct aet_listing *listing, struct aet_books *books)
{
	unsigned int nr_packages = books->machine->nr_packages;
	struct room room = { .nr_packages = nr_packages };

	listing->rmid_unknown = false;
	listing->nr_groups = 0;
	listing->folded = (void *)(listing->groups + books->nr_listed);
	for (unsigned int i = 0; i < nr_packages; i++)
		memcpy(listing->folded[i], books->ledgers[i]->folded, sizeof(*listing->folded));
	room.counts = listing->folded + nr_packages;
	room.names = (char *)(room.counts + books->nr_lenders * nr_packages);
	copy_groups(listing, &books->live, &room);
	copy_groups(listing, &books->removed, &room);
}

/* NULL for lack of memory. */
struct aet_listing *aet_listing_take(struct aet_books *books)
{
	struct aet_listing *listing = NULL;
	size_t size = 0;

	spin_lock(&books->lock);
	while (size < size_needed(books)) {
		/* With room for the groups that are made while we allocate. */
		size = size_needed(books) * 5 / 4;
		spin_unlock(&books->lock);
		kvfree(listing);
		listing = kvmalloc(size, GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
		if (!listing)
			return NULL;
		spin_lock(&books->lock);
	}
	fill(listing, books);
	spin_unlock(&books->lock);
	return listing;
}

/* What is in none of @listing's groups. Ask after those, since reading them can add to it. */
void aet_listing_state_rest(const struct aet_listing *listing, struct aet_books *books,
			    unsigned int package, u32 events, struct aet_statement *statement)
{
	struct aet_ledger *ledger = books->ledgers[package];

	aet_ledger_sweep(ledger, listing->rmid_unknown);
	aet_account_state(ledger, &ledger->rest, events, 0, 0, statement);
	while (events) {
		unsigned int id = aet_events_pop(&events);

		statement->own[id] += listing->folded[package][id];
	}
}

void aet_listing_free(struct aet_listing *listing)
{
	for (unsigned int i = 0; i < listing->nr_groups; i++)
		aet_group_put(listing->groups[i].group);
	kvfree(listing);
}
