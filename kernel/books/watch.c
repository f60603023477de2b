// SPDX-License-Identifier: GPL-2.0-only
/*
 * Following resctrl's groups, whoever changes them and through whichever mount.
 *
 * One fsnotify mark on resctrl's superblock reports mkdir, rmdir and rename from
 * inside the system call, with the parent still locked. So a group is in the
 * books before any task can join it.
 *
 * Whoever makes that system call may be throttled at any point. So it takes only
 * spinlocks of ours, and leaves what sleeps to a kernel worker.
 */
#include <linux/slab.h>

#include "books/watch.h"

#define LONGEST_RETRY (60 * HZ)

/* There is only ever one resctrl superblock, and the watch pins it. */
static DEFINE_MUTEX(the_watch_lock);
static struct aet_watch *the_watch;

/* Work that its caller waits for. */
struct errand {
	struct work_struct work;
	struct completion done;
	int (*run)(const struct errand *errand);
	struct aet_watch *watch;
	struct dentry *dentry;
	unsigned int flags;
	struct aet_maker maker;
	int result;
};

static void errand_work(struct work_struct *work)
{
	struct errand *errand = container_of(work, struct errand, work);

	errand->result = errand->run(errand);
	complete(&errand->done);
}

static int run_errand(struct workqueue_struct *queue, struct errand *errand)
{
	init_completion(&errand->done);
	INIT_WORK_ONSTACK(&errand->work, errand_work);
	queue_work(queue, &errand->work);
	wait_for_completion(&errand->done);
	destroy_work_on_stack(&errand->work);
	return errand->result;
}

static int scan(struct aet_watch *watch, unsigned int flags)
{
	int gaps = atomic_read(&watch->gaps);
	int err = aet_scan(watch, flags);

	if (!err)
		atomic_set_release(&watch->gaps_mended, gaps);
	return err;
}

static void ask_for_rescan(struct aet_watch *watch)
{
	atomic_inc(&watch->gaps);
	mod_delayed_work(system_long_wq, &watch->rescan, 0);
}

static void rescan(struct work_struct *work)
{
	struct aet_watch *watch = container_of(work, struct aet_watch, rescan.work);
	int err = scan(watch, AET_ADOPT_LATE);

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

/* A renamed dentry has its new parent and name already. A created one is still negative. */
static int adopt_dentry(const struct errand *errand)
{
	const char *name = errand->dentry->d_name.name;
	struct dentry *dir = errand->dentry->d_parent;
	int err = aet_adopt(errand->watch, dir, name, errand->flags);

	if (errand->flags & AET_ADOPT_NEW)
		aet_loan_open(errand->watch->books, dir, name, errand->maker);
	return err;
}

static int handle_event(struct fsnotify_group *notify, u32 mask, const void *data, int data_type,
			struct inode *dir, const struct qstr *name, u32 cookie,
			struct fsnotify_iter_info *iter)
{
	struct inode *inode = fsnotify_data_inode(data, data_type);
	struct aet_watch *watch = notify->private;
	bool created = mask & FS_CREATE;
	struct errand errand;
	int err;

	if (!created)
		atomic_long_inc(&watch->generation);
	if (mask & FS_DELETE) {
		aet_books_remove(watch->books, inode->i_ino, ktime_get());
		return 0;
	}
	errand.run = adopt_dentry;
	errand.watch = watch;
	/* FS_RENAME would bring the dentry, but RHEL 9 lacks it. A directory has only one. */
	errand.dentry = created ? dget(fsnotify_data_dentry(data, data_type)) :
				  d_find_any_alias(inode);
	errand.flags = created ? AET_ADOPT_NEW : AET_ADOPT_LATE;
	errand.maker = aet_maker_of_current();
	err = run_errand(system_highpri_wq, &errand);
	dput(errand.dentry);
	/* A rescan removes nothing, so leave nothing in a place where it no longer is. */
	if (err && !created)
		aet_books_remove(watch->books, inode->i_ino, ktime_get());
	if (err && err != -ENOENT)
		ask_for_rescan(watch);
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
	struct fsnotify_group *notify = compat_alloc_notify_group(&notify_ops);

	if (IS_ERR(notify))
		return PTR_ERR(notify);
	notify->private = watch;
	watch->notify = notify;
	init_completion(&watch->mark_freed);
	fsnotify_init_mark(&watch->mark, notify);
	watch->mark.mask = FS_CREATE | FS_DELETE | FS_MOVED_TO | FS_ISDIR;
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
	aet_probe_destroy(&watch->probe);
	dput(watch->root.dentry);
	if (watch->cloned)
		kern_unmount(watch->root.mnt);
	else
		mntput(watch->root.mnt);
	kfree(watch);
}

/*
 * If we held the mount that aetfs sits on, the two could keep each other alive.
 * So take a copy, unless the VFS allows none, as of an unbindable mount.
 */
static int hold_resctrl(struct aet_watch *watch, const struct path *root)
{
	struct vfsmount *copy = clone_private_mount(root);

	if (copy == ERR_PTR(-ENOMEM))
		return -ENOMEM;
	watch->cloned = !IS_ERR(copy);
	watch->root.mnt = watch->cloned ? copy : mntget(root->mnt);
	watch->root.dentry = dget(root->dentry);
	return 0;
}

static int start(const struct errand *errand)
{
	struct aet_watch *watch = errand->watch;
	int err;

	/* The mark comes before the scan, so that no group can slip between them. */
	err = aet_probe_init(&watch->probe, watch->books) ?: aet_adopt_root(watch) ?:
	      subscribe(watch);
	if (err)
		return err;
	err = scan(watch, 0);
	if (err == -ENOMEM)
		return err;
	if (err)
		ask_for_rescan(watch);
	return 0;
}

static struct aet_watch *create(struct aet_machine *machine, const struct path *root)
{
	struct aet_watch *watch = kzalloc(sizeof(*watch), GFP_KERNEL);
	struct errand errand = { .run = start, .watch = watch };
	int err = -ENOMEM;

	if (!watch)
		return ERR_PTR(err);
	INIT_DELAYED_WORK(&watch->rescan, rescan);
	watch->retry_delay = 1;
	atomic_set(&watch->gaps, 1);
	watch->books = aet_books_create(machine);
	if (watch->books)
		err = hold_resctrl(watch, root) ?: run_errand(system_long_wq, &errand);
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
	bool last;

	mutex_lock(&the_watch_lock);
	last = !--watch->users;
	if (last)
		the_watch = NULL;
	mutex_unlock(&the_watch_lock);
	/* Outside the lock, since it can wait for user space. */
	if (last)
		destroy(watch);
}
