// SPDX-License-Identifier: GPL-2.0-only
/*
 * Following resctrl's groups, whoever changes them and through whichever mount.
 *
 * One fsnotify mark on resctrl's superblock reports mkdir, rmdir and rename from
 * inside the system call, with the parent still locked. So a group is in the
 * books before any task can join it.
 *
 * Lock order: aetfs's directories, resctrl's directories, the books, and then
 * either resctrl's own mutex, or a ledger and its package.
 */
#include <linux/cred.h>
#include <linux/kthread.h>
#include <linux/slab.h>

#include "books/probe.h"
#include "books/watch.h"

#define LONGEST_RETRY (60 * HZ)

/* There is only ever one resctrl superblock, and the watch pins it. */
static DEFINE_MUTEX(the_watch_lock);
static struct aet_watch *the_watch;

static void rescan(struct work_struct *work)
{
	struct aet_watch *watch = container_of(work, struct aet_watch, rescan.work);
	int err = aet_adopt_all(watch, true);

	if (!err) {
		watch->retry_delay = 1;
	} else if (watch->retry_delay <= LONGEST_RETRY) {
		queue_delayed_work(system_long_wq, &watch->rescan, watch->retry_delay);
		watch->retry_delay *= 2;
	} else {
		pr_warn("cannot learn the RMID of a group (error %d), so it is unmeasured\n", err);
		watch->retry_delay = 1;
	}
}

static void forget(struct aet_watch *watch, unsigned long ino)
{
	struct aet_books *books = watch->books;
	struct aet_group *group;

	mutex_lock(&books->lock);
	group = xa_load(&books->by_ino, ino);
	if (group)
		aet_books_remove(books, group, ktime_get());
	mutex_unlock(&books->lock);
}

static int handle_event(struct fsnotify_group *notify, u32 mask, const void *data, int data_type,
			struct inode *dir, const struct qstr *name, u32 cookie,
			struct fsnotify_iter_info *iter)
{
	struct dentry *dentry = fsnotify_data_dentry(data, data_type);
	struct aet_watch *watch = notify->private;
	bool created = mask & FS_CREATE;
	int err;

	if (!created)
		atomic_long_inc(&watch->generation);
	if (mask & FS_DELETE) {
		forget(watch, fsnotify_data_inode(data, data_type)->i_ino);
		return 0;
	}
	/* A renamed dentry has its new parent and name already. A created one is still negative. */
	err = aet_adopt(watch, dentry->d_parent, dentry->d_name.name, !created);
	/* A rescan removes nothing, so leave nothing in a place where it no longer is. */
	if (err && !created)
		forget(watch, d_inode(dentry)->i_ino);
	if (err && err != -ENOENT)
		mod_delayed_work(system_long_wq, &watch->rescan, 0);
	return 0;
}

static void free_mark(struct fsnotify_mark *mark)
{
	complete(&container_of(mark, struct aet_watch, mark)->mark_freed);
}

static const struct fsnotify_ops notify_ops = {
	.handle_event = handle_event,
	.free_mark = free_mark,
};

static int subscribe(struct aet_watch *watch)
{
	struct fsnotify_group *notify = fsnotify_alloc_group(&notify_ops, 0);

	if (IS_ERR(notify))
		return PTR_ERR(notify);
	notify->private = watch;
	watch->notify = notify;
	init_completion(&watch->mark_freed);
	fsnotify_init_mark(&watch->mark, notify);
	watch->mark.mask = FS_CREATE | FS_DELETE | FS_RENAME | FS_ISDIR;
	return compat_add_sb_mark(&watch->mark, watch->root.dentry->d_sb);
}

static void destroy(struct aet_watch *watch)
{
	if (watch->notify) {
		fsnotify_destroy_mark(&watch->mark, watch->notify);
		fsnotify_put_mark(&watch->mark);
		/*
		 * This outlasts every handle_event(), and so whoever could queue a rescan.
		 * It can be long: an open that awaits a fanotify listener pins every mark.
		 */
		wait_for_completion(&watch->mark_freed);
		/* And this outlasts free_mark(), which is in our text. */
		fsnotify_wait_marks_destroyed();
		fsnotify_put_group(watch->notify);
	}
	cancel_delayed_work_sync(&watch->rescan);
	if (watch->books)
		aet_books_destroy(watch->books);
	if (watch->token) {
		put_cred(watch->cred);
		kthread_stop(watch->token);
	}
	path_put(&watch->root);
	kfree(watch);
}

static int start(struct aet_watch *watch, struct aet_machine *machine)
{
	struct task_struct *token = aet_probe_create_token();
	int err;

	if (IS_ERR(token))
		return PTR_ERR(token);
	watch->token = token;
	watch->cred = get_task_cred(token);
	watch->books = aet_books_create(machine);
	if (!watch->books)
		return -ENOMEM;

	/* The mark comes before the scan, so that no group can slip between them. */
	err = aet_adopt_root(watch) ?: subscribe(watch);
	if (err)
		return err;
	err = aet_adopt_all(watch, false);
	if (err == -ENOMEM)
		return err;
	if (err)
		mod_delayed_work(system_long_wq, &watch->rescan, 0);
	return 0;
}

static struct aet_watch *create(struct aet_machine *machine, const struct path *root)
{
	struct aet_watch *watch = kzalloc(sizeof(*watch), GFP_KERNEL);
	int err;

	if (!watch)
		return ERR_PTR(-ENOMEM);
	watch->root = *root;
	path_get(root);
	INIT_DELAYED_WORK(&watch->rescan, rescan);
	watch->retry_delay = 1;
	err = start(watch, machine);
	if (err) {
		destroy(watch);
		return ERR_PTR(err);
	}
	return watch;
}

/* The watch on the resctrl at @root, which is writable. -ENOENT if it has no monitoring. */
struct aet_watch *aet_watch_get(struct aet_machine *machine, const struct path *root)
{
	struct aet_watch *watch;

	mutex_lock(&the_watch_lock);
	watch = the_watch ?: create(machine, root);
	if (!IS_ERR(watch)) {
		the_watch = watch;
		watch->users++;
	}
	mutex_unlock(&the_watch_lock);
	return watch;
}

void aet_watch_put(struct aet_watch *watch)
{
	mutex_lock(&the_watch_lock);
	if (!--watch->users) {
		the_watch = NULL;
		destroy(watch);
	}
	mutex_unlock(&the_watch_lock);
}
