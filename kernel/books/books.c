// SPDX-License-Identifier: GPL-2.0-only
/* The table of groups, live and lately removed. It knows nothing of the VFS. */
#include <linux/file.h>
#include <linux/random.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "books/books.h"

static unsigned int nr_ledgers(const struct aet_books *books)
{
	return books->machine->nr_packages;
}

static void free_group(struct kref *kref)
{
	struct aet_group *group = container_of(kref, struct aet_group, kref);

	if (group->tasks)
		fput(group->tasks);
	kfree(group->name);
	kfree(group->repaid);
	kfree_rcu(group, rcu);
}

void aet_group_put(struct aet_group *group)
{
	if (group)
		kref_put(&group->kref, free_group);
}

/* Under RCU or the books' lock. */
static struct aet_group *find(struct aet_books *books, unsigned long ino)
{
	struct aet_group *group;

	hash_for_each_possible_rcu(books->by_ino, group, by_ino, ino,
				   lockdep_is_held(&books->lock)) {
		if (group->ino == ino)
			return group;
	}
	hash_for_each_possible_rcu(books->by_children_ino, group, by_children_ino, ino,
				   lockdep_is_held(&books->lock)) {
		if (group->children_ino == ino)
			return group;
	}
	return NULL;
}

/* A reference to the live group with this inode number, or NULL. */
struct aet_group *aet_books_get(struct aet_books *books, unsigned long ino)
{
	struct aet_group *group;

	rcu_read_lock();
	group = find(books, ino);
	if (group && !kref_get_unless_zero(&group->kref))
		group = NULL;
	rcu_read_unlock();
	return group;
}

/* The same among the removed groups that are still listed. */
struct aet_group *aet_books_get_removed(struct aet_books *books, unsigned long ino)
{
	struct aet_group *group, *found = NULL;

	spin_lock(&books->lock);
	list_for_each_entry_reverse(group, &books->removed, node) {
		if (group->ino == ino) {
			kref_get(&group->kref);
			found = group;
			break;
		}
	}
	spin_unlock(&books->lock);
	return found;
}

/* A reference to the live group that has @rmid, or NULL. */
struct aet_group *aet_books_get_holder(struct aet_books *books, u32 rmid)
{
	struct aet_group *group;

	spin_lock(&books->lock);
	group = books->holders[rmid];
	if (group)
		kref_get(&group->kref);
	spin_unlock(&books->lock);
	return group;
}

/* False if @group's RMID was never learned, or another group has been found to have it. */
bool aet_books_know_rmid(struct aet_books *books, const struct aet_group *group)
{
	u32 rmid = READ_ONCE(group->rmid);

	return rmid != AET_NO_RMID && READ_ONCE(books->holders[rmid]) == group;
}

/* A revived group returns to its old chain, so a search that stands on it misses nothing. */
static void add_to_index(struct aet_books *books, struct aet_group *group)
{
	hash_add_rcu(books->by_ino, &group->by_ino, group->ino);
	if (group->children_ino)
		hash_add_rcu(books->by_children_ino, &group->by_children_ino, group->children_ino);
	group->indexed = true;
}

static void unindex(struct aet_group *group)
{
	hash_del_rcu(&group->by_ino);
	hash_del_rcu(&group->by_children_ino);
	group->indexed = false;
}

static void assign(struct aet_books *books, struct aet_group *group, u32 rmid)
{
	lockdep_assert_held(&books->lock);
	WRITE_ONCE(group->rmid, rmid);
	WRITE_ONCE(books->holders[rmid], group);
	for (unsigned int i = 0; i < nr_ledgers(books); i++)
		aet_account_assign(books->ledgers[i], &group->accounts[i], rmid);
}

static void doubt(struct aet_books *books, struct aet_group *group)
{
	for (unsigned int i = 0; i < nr_ledgers(books); i++)
		aet_account_doubt(books->ledgers[i], &group->accounts[i]);
}

static void publish(struct aet_books *books, struct aet_group *group)
{
	lockdep_assert_held(&books->lock);
	group->id = ++books->last_id;
	list_add_tail(&group->node, &books->live);
	books->nr_listed++;
	books->names_size += strlen(group->name) + 1;
	add_to_index(books, group);
}

/**
 * aet_books_add() - enter a new group
 * @books: which do not have it
 * @parent: a monitor group's control group, else NULL
 * @name: of its directory
 * @ino: of its directory
 * @children_ino: of a control group's mon_groups, else 0
 * @rmid: or %AET_NO_RMID
 * @missed_some: it may have run uncounted since these books were opened
 *
 * Return: the group, with only the books' reference; -ENOMEM; or -EAGAIN if
 * @parent is being removed.
 */
struct aet_group *aet_books_add(struct aet_books *books, struct aet_group *parent, const char *name,
				unsigned long ino, unsigned long children_ino, u32 rmid,
				bool missed_some)
{
	size_t room = aet_account_room(books->machine, parent);
	struct aet_group *group;
	int err = -ENOMEM;
	u64 *counts;

	group = kzalloc(struct_size(group, accounts, nr_ledgers(books)) +
			nr_ledgers(books) * room * sizeof(*counts), GFP_KERNEL);
	if (!group)
		return ERR_PTR(err);
	kref_init(&group->kref);
	group->ino = ino;
	group->children_ino = children_ino;
	group->parent = parent;
	group->rmid = AET_NO_RMID;
	group->created = ktime_get_real();
	group->name = kstrdup(name, GFP_KERNEL);
	if (!group->name)
		goto discard;
	counts = (u64 *)(group->accounts + nr_ledgers(books));
	for (unsigned int i = 0; i < nr_ledgers(books); i++)
		aet_account_open(books->ledgers[i], &group->accounts[i],
				 parent ? &parent->accounts[i] : NULL, counts + i * room);

	spin_lock(&books->lock);
	err = parent && !parent->indexed ? -EAGAIN : 0;
	if (!err) {
		if (missed_some)
			doubt(books, group);
		if (rmid != AET_NO_RMID)
			assign(books, group, rmid);
		publish(books, group);
	}
	spin_unlock(&books->lock);
	if (!err)
		return group;
discard:
	aet_group_put(group);
	return ERR_PTR(err);
}

/* For a group whose RMID the books do not know. */
void aet_books_assign(struct aet_books *books, struct aet_group *group, u32 rmid)
{
	spin_lock(&books->lock);
	if (group->indexed)
		assign(books, group, rmid);
	spin_unlock(&books->lock);
}

/* Flag a group that may have run uncounted. */
void aet_books_doubt(struct aet_books *books, struct aet_group *group)
{
	spin_lock(&books->lock);
	if (group->indexed)
		doubt(books, group);
	spin_unlock(&books->lock);
}

/* Undo the removal of a monitor group, if it is still listed. */
static int revive(struct aet_books *books, struct aet_group *group)
{
	if (list_empty(&group->node) || find(books, group->ino))
		return -EAGAIN;
	for (unsigned int i = 0; i < nr_ledgers(books); i++)
		aet_account_reopen(books->ledgers[i], &group->accounts[i]);
	if (group->rmid != AET_NO_RMID && !books->holders[group->rmid])
		assign(books, group, group->rmid);
	add_to_index(books, group);
	group->removed = 0;
	list_move_tail(&group->node, &books->live);
	books->nr_removed--;
	return 0;
}

/*
 * Say where a monitor group is now. It lives again if it was taken for removed, as
 * when the removal of the control group that it left overtook a rename's event.
 * -EAGAIN if @parent is being removed.
 */
int aet_books_move(struct aet_books *books, struct aet_group *group, struct aet_group *parent,
		   const char *name)
{
	/* The rename has happened and cannot be refused. A name fits in a page. */
	char *copy = kstrdup(name, GFP_KERNEL | __GFP_NOFAIL);
	int err = -EAGAIN;

	spin_lock(&books->lock);
	if (parent->indexed)
		err = group->indexed ? 0 : revive(books, group);
	if (!err) {
		books->names_size += strlen(copy) - strlen(group->name);
		swap(group->name, copy);
	}
	if (!err && parent != group->parent) {
		WRITE_ONCE(group->parent, parent);
		for (unsigned int i = 0; i < nr_ledgers(books); i++)
			aet_account_move(books->ledgers[i], &group->accounts[i],
					 &parent->accounts[i]);
	}
	spin_unlock(&books->lock);
	kfree(copy);
	return err;
}

/* List a removed group for another term, and its control group for as long. */
static void keep_listed(struct aet_books *books, struct aet_group *group, ktime_t now)
{
	for (; group && group->removed; group = group->parent) {
		group->expires = now + AET_KEEP_REMOVED_NS;
		list_move_tail(&group->node, &books->removed);
	}
}

/* Fold the removed groups that are too old or too many. There is no timer for this. */
void aet_books_expire(struct aet_books *books, ktime_t now)
{
	struct aet_group *group;

	spin_lock(&books->lock);
	for (unsigned int left = books->nr_removed; left && books->nr_removed; left--) {
		group = list_first_entry(&books->removed, struct aet_group, node);
		if (now < group->expires && books->nr_removed <= AET_MAX_REMOVED)
			break;
		if (group->nr_borrowers) {
			keep_listed(books, group, now);
			continue;
		}
		for (unsigned int i = 0; i < nr_ledgers(books); i++)
			aet_account_fold(books->ledgers[i], &group->accounts[i]);
		aet_loan_close(books, group);
		list_del_init(&group->node);
		books->nr_removed--;
		books->nr_listed--;
		books->names_size -= strlen(group->name) + 1;
		aet_group_put(group);
		cond_resched_lock(&books->lock);
	}
	spin_unlock(&books->lock);
}

static void retire(struct aet_books *books, struct aet_group *group, ktime_t now)
{
	if (aet_books_know_rmid(books, group))
		WRITE_ONCE(books->holders[group->rmid], NULL);
	for (unsigned int i = 0; i < nr_ledgers(books); i++)
		aet_account_close(books->ledgers[i], &group->accounts[i], now);
	group->removed = ktime_get_real();
	group->expires = now + AET_KEEP_REMOVED_NS;
	list_move_tail(&group->node, &books->removed);
	books->nr_removed++;
}

static struct aet_group *first_child(struct aet_books *books, const struct aet_group *control)
{
	struct aet_group *group;

	list_for_each_entry(group, &books->live, node) {
		if (group->parent == control)
			return group;
	}
	return NULL;
}

/* Remove the group with this inode number, if there is one, and its monitor groups. */
void aet_books_remove(struct aet_books *books, unsigned long ino, ktime_t now)
{
	struct aet_group *group, *child;

	spin_lock(&books->lock);
	group = find(books, ino);
	if (group) {
		/* From here on nobody else removes it, or gives it a child. */
		unindex(group);
		while (group->children_ino && (child = first_child(books, group))) {
			unindex(child);
			retire(books, child, now);
			cond_resched_lock(&books->lock);
		}
		retire(books, group, now);
	}
	spin_unlock(&books->lock);
	aet_books_expire(books, now);
}

/* NULL for lack of memory. */
struct aet_books *aet_books_create(struct aet_machine *machine)
{
	struct aet_books *books;

	books = kzalloc(struct_size(books, ledgers, machine->nr_packages), GFP_KERNEL);
	if (!books)
		return NULL;
	spin_lock_init(&books->lock);
	books->machine = machine;
	books->epoch = get_random_u64();
	books->opened = ktime_get_real();
	INIT_LIST_HEAD(&books->live);
	INIT_LIST_HEAD(&books->removed);
	books->holders = kcalloc(machine->config.cpu_rmids, sizeof(*books->holders), GFP_KERNEL);
	if (!books->holders)
		goto destroy;
	for (unsigned int i = 0; i < nr_ledgers(books); i++) {
		books->ledgers[i] = aet_ledger_create(machine, &machine->packages[i]);
		if (!books->ledgers[i])
			goto destroy;
	}
	return books;

destroy:
	aet_books_destroy(books);
	return NULL;
}

/* No counter file is open, and no event can arrive. */
void aet_books_destroy(struct aet_books *books)
{
	struct aet_group *group, *next;

	list_splice(&books->removed, &books->live);
	list_for_each_entry_safe(group, next, &books->live, node)
		aet_group_put(group);
	for (unsigned int i = 0; i < nr_ledgers(books); i++)
		kvfree(books->ledgers[i]);
	kfree(books->holders);
	kfree(books);
}
