// SPDX-License-Identifier: GPL-2.0-only
/*
 * Entering one of resctrl's directories in the books.
 *
 * A directory is adopted with its parent locked, so it can be neither renamed nor
 * removed by itself meanwhile. All of this runs in kernel workers, which no cgroup
 * throttles and no sandbox confines, and its opens wait for no fanotify listener.
 */
#include <linux/file.h>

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
	candidate->tasks = compat_open_unwatched(&tasks, O_RDWR);
	dput(tasks.dentry);
	return 0;
}

static int probe(struct aet_watch *watch, const struct candidate *candidate,
		 const struct aet_group *group, const struct aet_group *parent, unsigned int flags)
{
	struct aet_question question = {
		.tasks = candidate->tasks,
		/* Pairs with the release in keep_tasks(). */
		.parent = parent ? smp_load_acquire(&parent->tasks) : NULL,
		.group = group,
		/* Nobody can reach a group before its mkdir has returned. */
		.only_unknown = flags & AET_ADOPT_NEW && aet_watch_is_whole(watch),
	};
	int rmid;

	if (IS_ERR(candidate->tasks))
		return PTR_ERR(candidate->tasks);
	if (parent && !question.parent)
		return -EAGAIN;
	rmid = aet_probe_rmid(&watch->probe, &question);
	/* Only the absence of a directory is -ENOENT to our callers. */
	return rmid == -ENOENT ? -EAGAIN : rmid;
}

static void keep_tasks(struct aet_group *control, struct file *tasks)
{
	if (control->tasks || IS_ERR(tasks))
		return;
	/* Pairs with the acquire in probe(). */
	smp_store_release(&control->tasks, get_file(tasks));
}

/* Give @candidate an entry, unless it has @group, and an RMID. */
static int identify(struct aet_watch *watch, const struct candidate *candidate,
		    struct aet_group *group, struct aet_group *parent, unsigned int flags)
{
	bool defer = flags & AET_ADOPT_NO_PROBE;
	int rmid = defer ? 0 : probe(watch, candidate, group, parent, flags);
	struct aet_group *holder = rmid > 0 ? aet_books_get_holder(watch->books, rmid) : NULL;
	bool missed_some = flags & AET_ADOPT_LATE || rmid < 0;
	/* One that loses its RMID is being removed; or else a scan must put it right. */
	int err = holder ? -EAGAIN : min(rmid, 0);

	aet_group_put(holder);
	if (!group) {
		group = aet_books_add(watch->books, parent, candidate->name, candidate->ino,
				      candidate->children_ino, rmid > 0 ? rmid : AET_NO_RMID,
				      missed_some);
		if (IS_ERR(group))
			return PTR_ERR(group);
	} else {
		if (missed_some)
			aet_books_doubt(watch->books, group);
		if (rmid > 0)
			aet_books_assign(watch->books, group, rmid);
	}
	/* Unlike a monitor group, it cannot be removed while the root is locked. */
	if (!parent)
		keep_tasks(group, candidate->tasks);
	return err;
}

/* Make the books agree with @candidate, whether or not they have it already. */
static int enter(struct aet_watch *watch, unsigned long dir_ino, const struct candidate *candidate,
		 unsigned int flags)
{
	struct aet_books *books = watch->books;
	struct aet_group *group = aet_books_get(books, candidate->ino), *parent = NULL;
	int err = 0;

	if (!candidate->children_ino) {
		parent = aet_books_get(books, dir_ino);
		if (!group && flags & AET_ADOPT_LATE)
			group = aet_books_get_removed(books, candidate->ino);
		/* Its control group may be on its way out, or yet to be adopted. */
		if (!parent)
			err = -EAGAIN;
		else if (group)
			err = aet_books_move(books, group, parent, candidate->name);
		if (err)
			aet_books_remove(books, candidate->ino, ktime_get());
	}
	if (!err && !(group && aet_books_know_rmid(books, group)))
		err = identify(watch, candidate, group, parent, flags);
	aet_group_put(parent);
	aet_group_put(group);
	return err;
}

/**
 * aet_adopt() - enter one directory in the books, if it is a group
 * @watch: with the root adopted
 * @dir: resctrl's root or a mon_groups, locked
 * @name: of the directory in it
 * @flags: of &enum aet_adopt_flags
 *
 * Return: 0, -ENOENT if there is no such group, or an error if a scan should follow.
 */
int aet_adopt(struct aet_watch *watch, struct dentry *dir, const char *name, unsigned int flags)
{
	struct qstr qname = QSTR_INIT(name, strlen(name));
	struct dentry *child = lookup_noperm(&qname, dir);
	struct candidate candidate = { .name = name };
	int err;

	if (IS_ERR(child))
		return PTR_ERR(child);
	err = d_is_dir(child) ? examine(watch, child, IS_ROOT(dir), &candidate) : -ENOENT;
	dput(child);
	if (err)
		return err;

	err = enter(watch, d_inode(dir)->i_ino, &candidate, flags);
	/* A worker's fput() is put off, and could keep resctrl alive past its unmount. */
	if (!IS_ERR(candidate.tasks))
		__fput_sync(candidate.tasks);
	return err;
}

/* The root's RMID is 0. -ENOENT if resctrl has no monitoring. */
int aet_adopt_root(struct aet_watch *watch)
{
	struct candidate candidate = {};
	struct aet_group *root;
	int err;

	err = examine(watch, watch->root.dentry, true, &candidate) ?:
	      PTR_ERR_OR_ZERO(candidate.tasks);
	if (err)
		return err;

	root = aet_books_add(watch->books, NULL, "", candidate.ino, candidate.children_ino, 0,
			     false);
	if (!IS_ERR(root)) {
		keep_tasks(root, candidate.tasks);
		watch->probe.root = root->tasks;
	}
	__fput_sync(candidate.tasks);
	return PTR_ERR_OR_ZERO(root);
}
