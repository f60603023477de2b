/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_LISTING_H
#define _AET_LISTING_H

#include "books/books.h"

/**
 * struct aet_listed - a group, with what can change about it as it was
 * @group: held by the listing
 * @parent: as in &struct aet_group, and also in the listing
 * @name: likewise
 * @rmid: likewise
 * @removed: likewise
 * @lender: the id of that group, or 0
 * @repaid: a copy, or NULL
 */
struct aet_listed {
	struct aet_group *group;
	const struct aet_group *parent;
	const char *name;
	u32 rmid;
	ktime_t removed;
	u64 lender;
	u64 (*repaid)[AET_MAX_EVENTS];
};

/**
 * struct aet_listing - the books' groups at one moment
 * @folded: by package and event id, what all earlier groups had used
 * @rmid_unknown: of some group, so any ownerless RMID may be in use
 * @nr_groups: how many there are
 * @groups: the live ones, and then the removed
 */
struct aet_listing {
	u64 (*folded)[AET_MAX_EVENTS];
	bool rmid_unknown;
	unsigned int nr_groups;
	struct aet_listed groups[];
};

struct aet_listing *aet_listing_take(struct aet_books *books);
void aet_listing_state_rest(const struct aet_listing *listing, struct aet_books *books,
			    unsigned int package, u32 events, struct aet_statement *statement);
void aet_listing_free(struct aet_listing *listing);

#endif
