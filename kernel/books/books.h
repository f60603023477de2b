/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_BOOKS_H
#define _AET_BOOKS_H

#include <linux/hashtable.h>
#include <linux/kref.h>

#include "books/ledger.h"
#include "uapi/aet_counts.h"

/* A removed group stays listed this long, if it is among this many. */
#define AET_KEEP_REMOVED_NS	(300 * NSEC_PER_SEC)
#define AET_MAX_REMOVED		1024

/**
 * struct aet_group - a control or monitor group. Under the books' lock, but for @accounts.
 * @kref: the books hold one, as do open counter files and snapshots in the making
 * @rcu: lets aet_books_get() take no lock
 * @node: in the books' live or removed list
 * @by_ino: in the books' table of that name
 * @by_children_ino: likewise, for a control group
 * @id: never reused in these books
 * @ino: its directory's inode number in resctrl, which is not reused either
 * @children_ino: that of a control group's mon_groups; 0 for a monitor group
 * @parent: a monitor group's control group, which is listed at least as long
 * @name: of its directory; empty for the root. A control group's never changes.
 * @rmid: or %AET_NO_RMID
 * @indexed: it is live, and its removal has not begun
 * @created: real time
 * @removed: real time, or 0
 * @expires: monotonic time at which a removed group is folded
 * @tasks: a control group's tasks file, open for the RMID probe; set once, by adopt.c
 * @lender: the group that is billed for this one, which has none itself; or NULL
 * @nr_borrowers: the listed groups whose @lender this is. It stays listed as long.
 * @repaid: by package and event id, what its folded borrowers used; NULL until it has lent
 * @accounts: one for each ledger. The room for their counts follows.
 */
struct aet_group {
	struct kref kref;
	struct rcu_head rcu;
	struct list_head node;
	struct hlist_node by_ino, by_children_ino;
	u64 id;
	unsigned long ino, children_ino;
	struct aet_group *parent;
	char *name;
	u32 rmid;
	bool indexed;
	ktime_t created, removed, expires;
	struct file *tasks;
	struct aet_group *lender;
	unsigned int nr_borrowers;
	u64 (*repaid)[AET_MAX_EVENTS];
	struct aet_account accounts[];
};

/**
 * struct aet_books - the groups of one resctrl and what they have used
 * @lock: covers the set of groups; reading a counter does not take it. It spins,
 *	so that no holder can be throttled, and is held for the counters of one
 *	group at a time.
 * @machine: whose packages it counts
 * @epoch: tells these books from all others
 * @opened: real time
 * @last_id: the latest group's
 * @by_ino: live groups, by their @ino
 * @by_children_ino: live control groups, by their @children_ino
 * @live: oldest first, so the root leads
 * @removed: oldest first, so monitor groups come before their control group
 * @nr_removed: their number
 * @nr_listed: that of both lists' groups
 * @nr_lenders: of those that have @repaid
 * @names_size: of their names, each with its NUL
 * @holders: by RMID, the live group that was last found to have it
 * @ledgers: one for each of the machine's packages
 */
struct aet_books {
	spinlock_t lock; /* see above */
	struct aet_machine *machine;
	u64 epoch;
	ktime_t opened;
	u64 last_id;
	DECLARE_HASHTABLE(by_ino, 8);
	DECLARE_HASHTABLE(by_children_ino, 4);
	struct list_head live, removed;
	unsigned int nr_removed, nr_listed, nr_lenders;
	size_t names_size;
	struct aet_group **holders;
	struct aet_ledger *ledgers[];
};

struct aet_books *aet_books_create(struct aet_machine *machine);
void aet_books_destroy(struct aet_books *books);
struct aet_group *aet_books_get(struct aet_books *books, unsigned long ino);
struct aet_group *aet_books_get_removed(struct aet_books *books, unsigned long ino);
struct aet_group *aet_books_get_holder(struct aet_books *books, u32 rmid);
void aet_group_put(struct aet_group *group);

struct aet_group *aet_books_add(struct aet_books *books, struct aet_group *parent, const char *name,
				unsigned long ino, unsigned long children_ino, u32 rmid,
				bool missed_some);
bool aet_books_know_rmid(struct aet_books *books, const struct aet_group *group);
void aet_books_assign(struct aet_books *books, struct aet_group *group, u32 rmid);
void aet_books_doubt(struct aet_books *books, struct aet_group *group);
int aet_books_move(struct aet_books *books, struct aet_group *group, struct aet_group *parent,
		   const char *name);
void aet_books_remove(struct aet_books *books, unsigned long ino, ktime_t now);
void aet_books_expire(struct aet_books *books, ktime_t now);

void aet_loan_close(struct aet_books *books, struct aet_group *group);

char *aet_books_snapshot(struct aet_books *books, ktime_t now, size_t *length);
int aet_choice_check(const struct aet_choice *choice);
char *aet_books_counts(struct aet_books *books, const struct aet_choice *choice, ktime_t now,
		       size_t *length);

#endif
