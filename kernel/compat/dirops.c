// SPDX-License-Identifier: GPL-2.0-only
/* mkdir, rmdir and rename on another filesystem, whose locking rules keep changing. */
#include "compat/compat.h"

#ifndef HAVE_START_CREATING
static struct dentry *lock_and_look_up(struct dentry *parent, struct qstr *name)
{
	struct dentry *child;

	inode_lock_nested(d_inode(parent), I_MUTEX_PARENT);
	child = lookup_noperm(name, parent);
	if (IS_ERR(child))
		inode_unlock(d_inode(parent));
	return child;
}

static void unlock_and_put(struct dentry *child)
{
	inode_unlock(d_inode(child->d_parent));
	dput(child);
}

#define start_creating_noperm	lock_and_look_up
#define start_removing_noperm	lock_and_look_up
#define end_creating		unlock_and_put
#define end_removing		unlock_and_put
#endif

int compat_mkdir(struct dentry *parent, struct qstr *name, umode_t mode)
{
	struct dentry *child = start_creating_noperm(parent, name);
	int err = 0;

	if (IS_ERR(child))
		return PTR_ERR(child);
#if defined(HAVE_DIR_DELEGATION)
	child = vfs_mkdir(&nop_mnt_idmap, d_inode(parent), child, mode, NULL);
#elif defined(HAVE_VFS_MKDIR_DENTRY)
	child = vfs_mkdir(&nop_mnt_idmap, d_inode(parent), child, mode);
#else
	err = vfs_mkdir(&nop_mnt_idmap, d_inode(parent), child, mode);
#endif
	if (IS_ERR(child)) {
#ifndef HAVE_VFS_MKDIR_UNLOCKS
		inode_unlock(d_inode(parent));
#endif
		return PTR_ERR(child);
	}
	end_creating(child);
	return err;
}

int compat_rmdir(struct dentry *parent, struct qstr *name, struct dentry *child)
{
	struct dentry *found = start_removing_noperm(parent, name);
	int err = -ENOENT;

	if (IS_ERR(found))
		return PTR_ERR(found);
	if (d_inode(found) == d_inode(child))
#ifdef HAVE_DIR_DELEGATION
		err = vfs_rmdir(&nop_mnt_idmap, d_inode(parent), found, NULL);
#else
		err = vfs_rmdir(&nop_mnt_idmap, d_inode(parent), found);
#endif
	end_removing(found);
	return err;
}

static void describe_rename(struct renamedata *rd, struct dentry *from, struct dentry *to)
{
#if defined(HAVE_RENAME_ONE_IDMAP)
	rd->mnt_idmap = &nop_mnt_idmap;
#elif defined(HAVE_MNT_IDMAP)
	rd->old_mnt_idmap = &nop_mnt_idmap;
	rd->new_mnt_idmap = &nop_mnt_idmap;
#else
	rd->old_mnt_userns = &init_user_ns;
	rd->new_mnt_userns = &init_user_ns;
#endif
#ifdef HAVE_RENAME_PARENTS
	rd->old_parent = from;
	rd->new_parent = to;
#else
	rd->old_dir = d_inode(from);
	rd->new_dir = d_inode(to);
#endif
}

static int rename_if_same(struct renamedata *rd, struct dentry *child)
{
	return d_inode(rd->old_dentry) == d_inode(child) ? vfs_rename(rd) : -ENOENT;
}

int compat_rename(struct dentry *parent, struct qstr *name, struct dentry *child,
		  struct dentry *new_parent, struct qstr *new_name, unsigned int flags)
{
	struct renamedata rd = { .flags = flags };
	struct dentry *trap __maybe_unused;
	int err;

	describe_rename(&rd, parent, new_parent);
#ifdef HAVE_START_RENAMING
	err = start_renaming(&rd, 0, name, new_name);
	if (err)
		return err;
	err = rename_if_same(&rd, child);
	end_renaming(&rd);
#else
	trap = lock_rename(parent, new_parent);
	if (IS_ERR(trap))
		return PTR_ERR(trap);
	rd.old_dentry = lookup_noperm(name, parent);
	rd.new_dentry = lookup_noperm(new_name, new_parent);
	err = PTR_ERR_OR_ZERO(rd.old_dentry) ?: PTR_ERR_OR_ZERO(rd.new_dentry);
	if (!err && rd.old_dentry == trap)
		err = -EINVAL;
	else if (!err && rd.new_dentry == trap)
		err = -ENOTEMPTY;
	else if (!err)
		err = rename_if_same(&rd, child);
	if (!IS_ERR(rd.new_dentry))
		dput(rd.new_dentry);
	if (!IS_ERR(rd.old_dentry))
		dput(rd.old_dentry);
	unlock_rename(parent, new_parent);
#endif
	return err;
}
