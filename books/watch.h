/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_WATCH_H
#define _AET_WATCH_H

#include <linux/completion.h>
#include <linux/workqueue.h>

#include "compat/compat.h"
#include "books/books.h"

/**
 * struct aet_watch - keeps books on resctrl, for all aetfs mounts
 * @books: the groups and their counts
 * @generation: changes after each removal or rename of a directory in resctrl
 * @users: mounts; under the lock in watch.c
 * @root: of resctrl, pinned
 * @token: for the RMID probe; under the books' lock
 * @cred: the kernel's. Our own look-ups must work whoever made the group.
 * @notify: receives resctrl's events
 * @mark: on resctrl's superblock
 * @mark_freed: fsnotify has let go of @mark
 * @rescan: makes good what an event could not do
 * @retry_delay: jiffies until the next @rescan, if this one fails
 */
struct aet_watch {
	struct aet_books *books;
	atomic_long_t generation;
	unsigned int users;
	struct path root;
	struct task_struct *token;
	const struct cred *cred;
	struct fsnotify_group *notify;
	struct fsnotify_mark mark;
	struct completion mark_freed;
	struct delayed_work rescan;
	unsigned long retry_delay;
};

/* The dentry called @name in @parent, which is not locked, if there is one. */
static inline struct dentry *aet_lookup(struct dentry *parent, const char *name)
{
	struct qstr qname = QSTR_INIT(name, strlen(name));

	return lookup_noperm_positive_unlocked(&qname, parent);
}

struct aet_watch *aet_watch_get(struct aet_machine *machine, const struct path *root);
void aet_watch_put(struct aet_watch *watch);

int aet_adopt_root(struct aet_watch *watch);
int aet_adopt(struct aet_watch *watch, struct dentry *dir, const char *name, bool missed_some);
int aet_adopt_all(struct aet_watch *watch, bool missed_some);

#endif
