// SPDX-License-Identifier: GPL-2.0-only
/*
 * Who is billed for a group whose tasks are on loan from another.
 *
 * Totals stay as they are: this only says, in the snapshot, what to add to whom. It
 * is done here since only mkdir shows who made a group, and since what a borrower
 * used must be remembered after it is folded, by readers that keep no state.
 */
#include <linux/cred.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "books/watch.h"

/* The groups of aet stat and libaet. "@NAME" follows if their tasks are that group's. */
#define TEMPORARY_PREFIX "aet-stat-"

/* Call this in the mkdir itself. */
struct aet_maker aet_maker_of_current(void)
{
	return (struct aet_maker){
		.rmid = READ_ONCE(current->rmid),
		.trusted = uid_eq(current_euid(), GLOBAL_ROOT_UID) ||
			   ns_capable_noaudit(&init_user_ns, CAP_DAC_OVERRIDE),
	};
}

static struct aet_group *get_named(struct aet_books *books, struct dentry *dir, const char *name)
{
	struct qstr qname = QSTR_INIT(name, strlen(name));
	struct dentry *child = lookup_noperm(&qname, dir);
	struct aet_group *group = NULL;

	if (IS_ERR(child))
		return NULL;
	if (d_is_dir(child))
		group = aet_books_get(books, d_inode(child)->i_ino);
	dput(child);
	return group;
}

/* Anyone can choose a name, so only an administrator's is taken at its word. */
static struct aet_group *get_lender(struct aet_books *books, struct dentry *dir, const char *name,
				    struct aet_maker maker)
{
	bool temporary = str_has_prefix(name, TEMPORARY_PREFIX);
	const char *home = strchr(name, '@');
	struct aet_group *lender;

	if (maker.trusted && !temporary)
		return NULL;
	if (maker.trusted) {
		lender = home ? get_named(books, dir, home + 1) : NULL;
		return lender ?: aet_books_get(books, d_inode(dir)->i_ino);
	}
	if (maker.rmid >= books->machine->config.cpu_rmids)
		return NULL;
	lender = aet_books_get_holder(books, maker.rmid);
	/* A lasting group's path says already which control group it is from. */
	if (lender && !temporary && lender->children_ino) {
		aet_group_put(lender);
		return NULL;
	}
	return lender;
}

static void lend(struct aet_books *books, struct aet_group *lender, struct aet_group *borrower)
{
	u64 (*repaid)[AET_MAX_EVENTS] =
		kcalloc(books->machine->nr_packages, sizeof(*repaid), GFP_KERNEL);

	spin_lock(&books->lock);
	if (repaid && lender->indexed && borrower->indexed && !borrower->lender) {
		lender = lender->lender ?: lender;
		if (!lender->repaid) {
			swap(lender->repaid, repaid);
			books->nr_lenders++;
		}
		lender->nr_borrowers++;
		borrower->lender = lender;
	}
	spin_unlock(&books->lock);
	kfree(repaid);
}

/*
 * Give the new monitor group @name in @dir, which is locked, its lender if it has one.
 * For lack of memory it has none, and is billed by itself.
 */
void aet_loan_open(struct aet_books *books, struct dentry *dir, const char *name,
		   struct aet_maker maker)
{
	struct aet_group *lender = IS_ROOT(dir) ? NULL : get_lender(books, dir, name, maker);
	struct aet_group *borrower = lender ? get_named(books, dir, name) : NULL;

	if (borrower && borrower->id > lender->id)
		lend(books, lender, borrower);
	aet_group_put(borrower);
	aet_group_put(lender);
}

/* @group has just been folded, and nobody borrows from it. */
void aet_loan_close(struct aet_books *books, struct aet_group *group)
{
	struct aet_group *lender = group->lender;

	lockdep_assert_held(&books->lock);
	books->nr_lenders -= !!group->repaid;
	if (!lender)
		return;
	for (unsigned int i = 0; i < books->machine->nr_packages; i++) {
		for (unsigned int id = 0; id < books->machine->max_events; id++)
			lender->repaid[i][id] += group->accounts[i].own[id];
	}
	lender->nr_borrowers--;
	group->lender = NULL;
}
