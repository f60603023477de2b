/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_WATCH_H
#define _AET_WATCH_H

#include <linux/completion.h>
#include <linux/workqueue.h>

#include "books/probe.h"
#include "compat/compat.h"

/**
 * struct aet_watch - keeps books on resctrl, for all aetfs mounts
 * @books: the groups and their counts
 * @generation: changes after each removal or rename of a directory in resctrl
 * @users: mounts; under the lock in watch.c
 * @root: of resctrl, on a mount of our own if @cloned
 * @cloned: see hold_resctrl()
 * @probe: learns RMIDs
 * @gaps: how often a group may have been left out of the books, or without its RMID
 * @gaps_mended: how many of those a scan has made good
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
	bool cloned;
	struct aet_probe probe;
	atomic_t gaps, gaps_mended;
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

/* Do the books have every group whose mkdir has returned, with its RMID? */
static inline bool aet_watch_is_whole(struct aet_watch *watch)
{
	return atomic_read_acquire(&watch->gaps_mended) == atomic_read(&watch->gaps);
}

struct aet_watch *aet_watch_get(struct aet_machine *machine, const struct path *root);
void aet_watch_put(struct aet_watch *watch);

enum aet_adopt_flags {
	AET_ADOPT_NEW = BIT(0),		/* its mkdir has not returned yet */
	AET_ADOPT_LATE = BIT(1),	/* tasks may have run in it since the books were opened */
	AET_ADOPT_NO_PROBE = BIT(2),	/* leave its RMID to a later call */
};

int aet_adopt_root(struct aet_watch *watch);
int aet_adopt(struct aet_watch *watch, struct dentry *dir, const char *name, unsigned int flags);
int aet_scan(struct aet_watch *watch, unsigned int flags);

/* Who called mkdir: the RMID that it ran under, and whether it is an administrator. */
struct aet_maker {
	u32 rmid;
	bool trusted;
};

struct aet_maker aet_maker_of_current(void);
void aet_loan_open(struct aet_books *books, struct dentry *dir, const char *name,
		   struct aet_maker maker);

#endif
