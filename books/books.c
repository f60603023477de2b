// SPDX-License-Identifier: GPL-2.0-only
/* The table of groups, live and lately removed. It knows nothing of the VFS. */
#include <linux/file.h>
#include <linux/random.h>
#include <linux/slab.h>

#include "books/books.h"

static unsigned int nr_ledgers(const struct aet_books *books)
{
	return books->machine->nr_packages;
}

static void free_group(struct kref *kref)
{
	struct aet_group *group = container_of(kref, struct aet_group, kref);

	kfree(group->name);
	kfree_rcu(group, rcu);
}

void aet_group_put(struct aet_group *group)
{
	kref_put(&group->kref, free_group);
}

/* A reference to the live group with this inode number, or NULL. */
struct aet_group *aet_books_get(struct aet_books *books, unsigned long ino)
{
	struct aet_group *group;

	rcu_read_lock();
	group = xa_load(&books->by_ino, ino);
	if (group && !kref_get_unless_zero(&group->kref))
		group = NULL;
	rcu_read_unlock();
	return group;
}

static void unindex(struct aet_books *books, struct aet_group *group)
{
	xa_erase(&books->by_ino, group->ino);
	if (group->children_ino)
		xa_erase(&books->by_ino, group->children_ino);
	if (group->tasks)
		fput(group->tasks);
	group->tasks = NULL;
}

/*
 * Add a group that has no RMID yet; NULL for lack of memory. @missed_some says
 * that it may have run, since these books were opened, before it gets one.
 */
struct aet_group *aet_books_add(struct aet_books *books, struct aet_group *parent, const char *name,
				unsigned long ino, unsigned long children_ino, bool missed_some)
{
	struct aet_group *group;

	lockdep_assert_held(&books->lock);

	group = kzalloc(struct_size(group, accounts, nr_ledgers(books)), GFP_KERNEL);
	if (!group)
		return NULL;
	kref_init(&group->kref);
	group->ino = ino;
	group->children_ino = children_ino;
	group->name = kstrdup(name, GFP_KERNEL);
	if (!group->name || xa_reserve(&books->by_ino, ino, GFP_KERNEL) ||
	    (children_ino && xa_insert(&books->by_ino, children_ino, group, GFP_KERNEL))) {
		unindex(books, group);
		aet_group_put(group);
		return NULL;
	}

	group->id = ++books->last_id;
	group->parent = parent;
	group->rmid = AET_NO_RMID;
	group->created = ktime_get_real();
	for (unsigned int i = 0; i < nr_ledgers(books); i++)
		aet_account_open(books->ledgers[i], &group->accounts[i],
				 parent ? &parent->accounts[i] : NULL, missed_some);
	list_add_tail(&group->node, &books->live);
	/* Readers can find it from here on. Its slot is reserved, so this cannot fail. */
	xa_store(&books->by_ino, ino, group, GFP_KERNEL);
	return group;
}

void aet_books_assign(struct aet_books *books, struct aet_group *group, u32 rmid)
{
	lockdep_assert_held(&books->lock);
	group->rmid = rmid;
	for (unsigned int i = 0; i < nr_ledgers(books); i++)
		aet_account_assign(books->ledgers[i], &group->accounts[i], rmid);
}

/* Rename a monitor group, which may give it another @parent. */
void aet_books_move(struct aet_books *books, struct aet_group *group, struct aet_group *parent,
		    const char *name)
{
	lockdep_assert_held(&books->lock);

	/* The rename has happened and cannot be refused. A name fits in a page. */
	kfree(group->name);
	group->name = kstrdup(name, GFP_KERNEL | __GFP_NOFAIL);
	if (parent == group->parent)
		return;
	group->parent = parent;
	for (unsigned int i = 0; i < nr_ledgers(books); i++)
		aet_account_move(books->ledgers[i], &group->accounts[i], &parent->accounts[i]);
}

/* Fold the removed groups that are too old or too many. There is no timer for this. */
void aet_books_expire(struct aet_books *books, ktime_t now)
{
	struct aet_group *group, *next;

	lockdep_assert_held(&books->lock);
	list_for_each_entry_safe(group, next, &books->removed, node) {
		if (now < group->expires && books->nr_removed <= AET_MAX_REMOVED)
			break;
		for (unsigned int i = 0; i < nr_ledgers(books); i++)
			aet_account_fold(books->ledgers[i], &group->accounts[i]);
		list_del(&group->node);
		books->nr_removed--;
		aet_group_put(group);
	}
}

static void retire(struct aet_books *books, struct aet_group *group, ktime_t now)
{
	unindex(books, group);
	for (unsigned int i = 0; i < nr_ledgers(books); i++)
		aet_account_close(books->ledgers[i], &group->accounts[i], now);
	group->removed = ktime_get_real();
	group->expires = now + AET_KEEP_REMOVED_NS;
	list_move_tail(&group->node, &books->removed);
	books->nr_removed++;
}

/* A control group takes its monitor groups with it. */
void aet_books_remove(struct aet_books *books, struct aet_group *group, ktime_t now)
{
	struct aet_group *child, *next;

	lockdep_assert_held(&books->lock);
	if (group->children_ino) {
		list_for_each_entry_safe(child, next, &books->live, node) {
			if (child->parent == group)
				retire(books, child, now);
		}
	}
	retire(books, group, now);
	aet_books_expire(books, now);
}

/*
 * Undo the removal of a monitor group that proves to exist, if it is still listed.
 * The caller gives it a live parent, and its RMID again.
 */
struct aet_group *aet_books_revive(struct aet_books *books, unsigned long ino)
{
	struct aet_group *group;

	lockdep_assert_held(&books->lock);
	list_for_each_entry_reverse(group, &books->removed, node) {
		if (group->ino != ino)
			continue;
		if (xa_insert(&books->by_ino, ino, group, GFP_KERNEL))
			return NULL;
		for (unsigned int i = 0; i < nr_ledgers(books); i++)
			aet_account_reopen(books->ledgers[i], &group->accounts[i]);
		group->rmid = AET_NO_RMID;
		group->removed = 0;
		list_move_tail(&group->node, &books->live);
		books->nr_removed--;
		return group;
	}
	return NULL;
}

/* NULL for lack of memory. */
struct aet_books *aet_books_create(struct aet_machine *machine)
{
	struct aet_books *books;

	books = kzalloc(struct_size(books, ledgers, machine->nr_packages), GFP_KERNEL);
	if (!books)
		return NULL;
	mutex_init(&books->lock);
	books->machine = machine;
	books->epoch = get_random_u64();
	books->opened = ktime_get_real();
	xa_init(&books->by_ino);
	INIT_LIST_HEAD(&books->live);
	INIT_LIST_HEAD(&books->removed);
	for (unsigned int i = 0; i < nr_ledgers(books); i++) {
		books->ledgers[i] = aet_ledger_create(machine, &machine->packages[i]);
		if (!books->ledgers[i]) {
			aet_books_destroy(books);
			return NULL;
		}
	}
	return books;
}

/* No counter file is open, and no event can arrive. */
void aet_books_destroy(struct aet_books *books)
{
	struct aet_group *group, *next;

	list_splice(&books->removed, &books->live);
	list_for_each_entry_safe(group, next, &books->live, node) {
		unindex(books, group);
		aet_group_put(group);
	}
	xa_destroy(&books->by_ino);
	for (unsigned int i = 0; i < nr_ledgers(books); i++)
		kvfree(books->ledgers[i]);
	mutex_destroy(&books->lock);
	kfree(books);
}
