/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_PROBE_H
#define _AET_PROBE_H

#include <linux/fs.h>

#include "books/books.h"

/**
 * struct aet_probe - learns RMIDs
 * @lock: covers @token. Only kernel workers take it, outside resctrl's own mutex.
 * @token: the task that is moved. It may be compared with another without @lock.
 * @books: whose RMIDs are known
 * @root: the root's tasks file, which the books hold
 */
struct aet_probe {
	struct mutex lock; /* see above */
	struct task_struct *token;
	struct aet_books *books;
	struct file *root;
};

/**
 * struct aet_question - which RMID has this group, which is not the root?
 * @tasks: its tasks file, open for reading too: to open it between a move and
 *	the look at its list would leave others the time to move the token
 * @parent: that of a monitor group's control group, else NULL
 * @group: its entry in the books, if it has one. Ask about a control group
 *	after its monitor groups.
 * @only_unknown: the books know the RMID of every other group that can be joined
 */
struct aet_question {
	struct file *tasks, *parent;
	const struct aet_group *group;
	bool only_unknown;
};

int aet_probe_init(struct aet_probe *probe, struct aet_books *books);
void aet_probe_destroy(struct aet_probe *probe);
int aet_probe_rmid(struct aet_probe *probe, const struct aet_question *question);

#endif
