// SPDX-License-Identifier: GPL-2.0-only
/* Inodes and their attributes. resctrl's are the truth, and are asked each time. */
#include "aetfs/aetfs.h"

static const struct inode_operations aetfs_file_iops = {
	.permission = aetfs_permission,
	.getattr = aetfs_getattr,
	.setattr = aetfs_setattr,
	.listxattr = aetfs_listxattr,
};

const struct inode_operations aetfs_added_file_iops = {
	.getattr = aetfs_getattr,
	.setattr = aetfs_setattr,
};

/* The VFS looks at these itself: for the sticky bit, and for who may set times. */
static void copy_ownership(struct inode *inode, const struct inode *lower)
{
	WRITE_ONCE(inode->i_mode, READ_ONCE(lower->i_mode));
	inode->i_uid = lower->i_uid;
	inode->i_gid = lower->i_gid;
}

/* One inode for each of resctrl's, so that a directory's dentry follows a rename underneath. */
struct inode *aetfs_iget(struct super_block *sb, struct dentry *lower, enum aetfs_role role,
			 unsigned long group_ino)
{
	struct inode *inode = iget_locked(sb, d_inode(lower)->i_ino);
	struct aetfs_inode *ours;

	if (!inode)
		return ERR_PTR(-ENOMEM);
	copy_ownership(inode, d_inode(lower));
	ours = AETFS_I(inode);
	if (ours->lower)
		return inode;

	ours->lower = dget(lower);
	ours->role = role;
	ours->group_ino = group_ino;
	inode->i_op = d_is_dir(lower) ? &aetfs_dir_iops : &aetfs_file_iops;
	inode->i_fop = d_is_dir(lower) ? &aetfs_dir_fops : &aetfs_file_fops;
	unlock_new_inode(inode);
	return inode;
}

int aetfs_permission(struct mnt_idmap *idmap, struct inode *inode, int mask)
{
	struct inode *lower;
	int err;

	/* kernfs would refuse too; and in an RCU walk this inode may be on its way out. */
	if (mask & MAY_NOT_BLOCK)
		return -ECHILD;
	lower = d_inode(AETFS_I(inode)->lower);
	/* Every walk asks this of every directory, and only chmod changes a directory's mode. */
	if (S_ISDIR(inode->i_mode) && (mask & (MAY_READ | MAY_WRITE | MAY_EXEC)) == MAY_EXEC &&
	    (READ_ONCE(lower->i_mode) & 0111) == 0111)
		return 0;
	err = inode_permission(&nop_mnt_idmap, lower, mask);
	if (inode->i_mode != lower->i_mode || !uid_eq(inode->i_uid, lower->i_uid))
		copy_ownership(inode, lower);
	return err;
}

/* find(1) takes a directory's link count for the number of its subdirectories. */
static unsigned int count_added_directories(struct inode *dir)
{
	struct aetfs_entry entry;
	unsigned int count = 0;

	for (int slot = 0; (slot = aetfs_added_next(dir, slot, &entry)) >= 0; slot++) {
		struct dentry *hidden = aet_lookup(AETFS_I(dir)->lower, entry.name);

		if (IS_ERR(hidden))
			count++;
		else
			dput(hidden);
	}
	return count;
}

int aetfs_getattr(struct mnt_idmap *idmap, const struct path *path, struct kstat *stat, u32 mask,
		  unsigned int flags)
{
	struct inode *inode = d_inode(path->dentry);
	struct path lower = aetfs_lower_path(inode);
	int err = vfs_getattr_nosec(&lower, stat, mask, flags);

	if (err)
		return err;
	stat->dev = inode->i_sb->s_dev;
	if (!aetfs_is_added(inode)) {
		stat->nlink += count_added_directories(inode);
		return 0;
	}
	/* The times stay those of the directory that it was added to. */
	stat->ino = inode->i_ino;
	stat->mode = inode->i_mode;
	stat->uid = inode->i_uid;
	stat->gid = inode->i_gid;
	stat->nlink = inode->i_nlink;
	return 0;
}

int aetfs_setattr(struct mnt_idmap *idmap, struct dentry *dentry, struct iattr *attr)
{
	struct path lower = aetfs_lower_path(d_inode(dentry));
	struct iattr lower_attr = *attr;
	int err;

	/* Who reads counters is up to the mount's options. */
	if (aetfs_is_added(d_inode(dentry)))
		return -EPERM;

	/* The file is ours; and notify_change() works out for itself what to kill. */
	lower_attr.ia_valid &= ~ATTR_FILE;
	if (lower_attr.ia_valid & (ATTR_KILL_SUID | ATTR_KILL_SGID))
		lower_attr.ia_valid &= ~ATTR_MODE;

	err = mnt_want_write(lower.mnt);
	if (err)
		return err;
	inode_lock(d_inode(lower.dentry));
	err = notify_change(&nop_mnt_idmap, lower.dentry, &lower_attr, NULL);
	copy_ownership(d_inode(dentry), d_inode(lower.dentry));
	inode_unlock(d_inode(lower.dentry));
	mnt_drop_write(lower.mnt);
	return err;
}
