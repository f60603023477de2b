/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The newest kernel's interfaces, on older kernels. Each HAVE_ macro comes from
 * the file of that name in probes/, which says when the change was made.
 */
#ifndef _AET_COMPAT_H
#define _AET_COMPAT_H

#include <linux/cgroup.h>
#include <linux/cred.h>
#include <linux/fs.h>
#include <linux/fsnotify_backend.h>
#include <linux/mount.h>
#include <linux/namei.h>

#include "compat/config.h"

#ifndef HAVE_WORKING_PROBES
#error "Nothing compiles against this kernel; see compat/probes/working_probes.result.log"
#endif
#ifndef CONFIG_X86_CPU_RESCTRL
#error "This kernel was built without resctrl (CONFIG_X86_CPU_RESCTRL)"
#endif

#ifdef HAVE_FILELOCK_H
#include <linux/filelock.h>
#endif

#ifndef HAVE_MNT_IDMAP
#define mnt_idmap	user_namespace
#define nop_mnt_idmap	init_user_ns
#endif

#ifndef HAVE_COPY_SPLICE_READ
#define copy_splice_read generic_file_splice_read
#endif

#ifndef HAVE_SET_DEFAULT_D_OP
static inline void set_default_d_op(struct super_block *sb, const struct dentry_operations *ops)
{
	sb->s_d_op = ops;
}
#endif

#ifndef HAVE_LOOKUP_NOPERM
/* These do check that the caller may search @parent, which our callers may. */
static inline struct dentry *lookup_noperm(struct qstr *name, struct dentry *parent)
{
	return lookup_one_len(name->name, parent, name->len);
}

static inline struct dentry *lookup_noperm_positive_unlocked(struct qstr *name,
							     struct dentry *parent)
{
	return lookup_positive_unlocked(name->name, parent, name->len);
}
#endif

/* The name of a member that all kinds of struct file_lock have. */
#ifdef HAVE_FILE_LOCK_CORE
#define COMPAT_LOCK(member)	c.flc_##member
#else
#define COMPAT_LOCK(member)	fl_##member
#endif

#ifdef HAVE_FILELOCK_H
#define compat_locks_of(inode)	locks_inode_context(inode)
#else
/* Pairs with the cmpxchg() in locks_get_lock_context(). */
#define compat_locks_of(inode)	smp_load_acquire(&(inode)->i_flctx)
#endif

/* Open a file of which fsnotify tells nobody, where the kernel lets a module do so. */
static inline struct file *compat_open_unwatched(const struct path *path, int flags)
{
#if defined(__FMODE_NONOTIFY)
	return dentry_open(path, flags | __FMODE_NONOTIFY, current_cred());
#elif defined(HAVE_EXPORTED_OPEN_NONOTIFY)
	return dentry_open_nonotify(path, flags, current_cred());
#else
	return dentry_open(path, flags, current_cred());
#endif
}

/* Under RCU. Without cgroups, every task is as in the root, whose id is 1. */
static inline u64 compat_task_cgroup_id(struct task_struct *task)
{
#ifdef CONFIG_CGROUPS
	return cgroup_id(task_dfl_cgroup(task));
#else
	return 1;
#endif
}

/* What a directory's actor returns, and how to make that of whether to go on. */
#ifdef HAVE_FILLDIR_BOOL
#define compat_filldir_t	bool
#define compat_go_on(yes)	(yes)
#else
#define compat_filldir_t	int
#define compat_go_on(yes)	((yes) ? 0 : -EINVAL)
#endif

static inline struct fsnotify_group *compat_alloc_notify_group(const struct fsnotify_ops *ops)
{
#ifdef HAVE_FSNOTIFY_GROUP_FLAGS
	return fsnotify_alloc_group(ops, 0);
#else
	return fsnotify_alloc_group(ops);
#endif
}

static inline int compat_add_sb_mark(struct fsnotify_mark *mark, struct super_block *sb)
{
#if defined(HAVE_FSNOTIFY_MARK_OBJECT)
	return fsnotify_add_mark(mark, sb, FSNOTIFY_OBJ_TYPE_SB, 0);
#elif defined(HAVE_FSNOTIFY_MARK_FSID)
	return fsnotify_add_mark(mark, &sb->s_fsnotify_marks, FSNOTIFY_OBJ_TYPE_SB, 0, NULL);
#else
	return fsnotify_add_mark(mark, &sb->s_fsnotify_marks, FSNOTIFY_OBJ_TYPE_SB, 0);
#endif
}

/* Ask @dentry's own filesystem, which must have the operation. Not for RCU walks. */
static inline int compat_revalidate(struct dentry *dentry)
{
#ifdef HAVE_REVALIDATE_NAME
	struct dentry *parent = dget_parent(dentry);
	struct name_snapshot name;
	int valid;

	take_dentry_name_snapshot(&name, dentry);
	valid = dentry->d_op->d_revalidate(d_inode(parent), &name.name, dentry, 0);
	release_dentry_name_snapshot(&name);
	dput(parent);
	return valid;
#else
	return dentry->d_op->d_revalidate(dentry, 0);
#endif
}

/* What ->d_revalidate() takes before its dentry and flags. */
#ifdef HAVE_REVALIDATE_NAME
#define COMPAT_REVALIDATE_PARAMETERS(...) \
	struct inode *unused_dir, const struct qstr *unused_name, __VA_ARGS__
#else
#define COMPAT_REVALIDATE_PARAMETERS(...) __VA_ARGS__
#endif

/* What ->mkdir() returns, and how to make that of an error number. */
#ifdef HAVE_MKDIR_OP_DENTRY
#define compat_mkdir_t		struct dentry *
#define compat_mkdir_result	ERR_PTR
#else
#define compat_mkdir_t		int
#define compat_mkdir_result
#endif

/*
 * Whole directory operations: lock, look up, act, unlock. Removing and renaming
 * give -ENOENT unless @name still is @child.
 */
int compat_mkdir(struct dentry *parent, struct qstr *name, umode_t mode);
int compat_rmdir(struct dentry *parent, struct qstr *name, struct dentry *child);
int compat_rename(struct dentry *parent, struct qstr *name, struct dentry *child,
		  struct dentry *new_parent, struct qstr *new_name, unsigned int flags);

#endif
