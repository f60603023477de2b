// SPDX-License-Identifier: GPL-2.0-only
/*
 * Entering one of resctrl's directories in the books.
 *
 * A directory is adopted with its parent locked, so it can be neither renamed nor
 * removed by itself meanwhile. Its files are opened before the books' lock is
 * taken, since whoever holds a directory's lock may be waiting for the books'.
 */
#include <linux/cred.h>
#include <linux/file.h>

#include "books/probe.h"
#include "books/watch.h"

/* What the books need of a group's directory. */
struct candidate {
	const char *name;
	unsigned long ino, children_ino;
	struct file *tasks;
};

/* -ENOENT if @dir is not a group, or is one no more. */
static int examine(struct aet_watch *watch, struct dentry *dir, bool is_control,
		   struct candidate *candidate)
{
	struct path tasks = { .mnt = watch->root.mnt };

	candidate->ino = d_inode(dir)->i_ino;
	/* No monitor group may be called mon_groups, so only a control group has one. */
	if (is_control) {
		struct dentry *children = aet_lookup(dir, "mon_groups");

		if (IS_ERR(children))
			return PTR_ERR(children);
		candidate->children_ino = d_inode(children)->i_ino;
		dput(children);
	}
	tasks.dentry = aet_lookup(dir, "tasks");
	if (IS_ERR(tasks.dentry))
		return PTR_ERR(tasks.dentry);
	candidate->tasks = dentry_open(&tasks, O_WRONLY, watch->cred);
	dput(tasks.dentry);
	return 0;
}

static int probe(struct aet_watch *watch, struct aet_group *parent, struct file *tasks)
{
	struct aet_books *books = watch->books;
	struct aet_group *root = list_first_entry(&books->live, struct aet_group, node);
	int rmid;

	if (IS_ERR(tasks))
		return PTR_ERR(tasks);
	if (parent && !parent->tasks)
		return -EAGAIN;
	rmid = aet_probe_rmid(watch->token, root->tasks, parent ? parent->tasks : NULL, tasks);
	return rmid >= (int)books->machine->config.cpu_rmids ? -ERANGE : rmid;
}

/* Make the books agree with @candidate, whether or not they have it already. */
static int enter(struct aet_watch *watch, unsigned long dir_ino, struct candidate *candidate,
		 bool missed_some)
{
	struct aet_books *books = watch->books;
	struct aet_group *group = xa_load(&books->by_ino, candidate->ino), *parent = NULL;
	int rmid = 0;

	lockdep_assert_held(&books->lock);

	if (!candidate->children_ino) {
		parent = xa_load(&books->by_ino, dir_ino);
		/* Its control group is being removed, or is yet to be adopted. */
		if (!parent) {
			if (group)
				aet_books_remove(books, group, ktime_get());
			return -EAGAIN;
		}
		/* The removal of the control group that it left can overtake a rename's event. */
		if (!group && missed_some)
			group = aet_books_revive(books, candidate->ino);
	}

	if (!group || group->rmid == AET_NO_RMID)
		rmid = probe(watch, parent, candidate->tasks);
	if (!group)
		group = aet_books_add(books, parent, candidate->name, candidate->ino,
				      candidate->children_ino, missed_some || rmid < 0);
	else if (parent != group->parent || strcmp(candidate->name, group->name))
		aet_books_move(books, group, parent, candidate->name);
	if (!group)
		return -ENOMEM;
	if (rmid > 0)
		aet_books_assign(books, group, rmid);

	if (!parent && !group->tasks && !IS_ERR(candidate->tasks))
		group->tasks = get_file(candidate->tasks);
	/* Only the absence of a group is -ENOENT to our callers. */
	return rmid == -ENOENT ? -EAGAIN : min(rmid, 0);
}

/**
 * aet_adopt() - enter one directory in the books, if it is a group
 * @watch: with the root adopted
 * @dir: resctrl's root or a mon_groups, locked
 * @name: of the directory in it
 * @missed_some: tasks may have run in it since the books were opened
 *
 * Return: 0, -ENOENT if there is no such group, or an error if it should be tried again.
 */
int aet_adopt(struct aet_watch *watch, struct dentry *dir, const char *name, bool missed_some)
{
	const struct cred *caller = override_creds(watch->cred);
	struct qstr qname = QSTR_INIT(name, strlen(name));
	struct dentry *child = lookup_noperm(&qname, dir);
	struct candidate candidate = { .name = name };
	int err = PTR_ERR_OR_ZERO(child);

	if (!err) {
		err = d_is_dir(child) ? examine(watch, child, IS_ROOT(dir), &candidate) : -ENOENT;
		dput(child);
	}
	revert_creds(caller);
	if (err)
		return err;

	mutex_lock(&watch->books->lock);
	err = enter(watch, d_inode(dir)->i_ino, &candidate, missed_some);
	mutex_unlock(&watch->books->lock);
	if (!IS_ERR(candidate.tasks))
		fput(candidate.tasks);
	return err;
}

/* The root's RMID is 0. -ENOENT if resctrl has no monitoring. */
int aet_adopt_root(struct aet_watch *watch)
{
	struct aet_books *books = watch->books;
	struct candidate candidate = {};
	struct aet_group *root;
	int err;

	err = examine(watch, watch->root.dentry, true, &candidate) ?:
	      PTR_ERR_OR_ZERO(candidate.tasks);
	if (err)
		return err;

	mutex_lock(&books->lock);
	root = aet_books_add(books, NULL, "", candidate.ino, candidate.children_ino, false);
	if (root) {
		root->tasks = get_file(candidate.tasks);
		aet_books_assign(books, root, 0);
	}
	mutex_unlock(&books->lock);
	fput(candidate.tasks);
	return root ? 0 : -ENOMEM;
}
