// SPDX-License-Identifier: GPL-2.0-only
/*
 * Names: looking them up, keeping them true while resctrl changes underneath,
 * and forwarding mkdir, rmdir and rename. A name that is missing is not cached.
 */
#include "aetfs/aetfs.h"

static unsigned long current_generation(const struct super_block *sb)
{
	return atomic_long_read_acquire(&AETFS_SB(sb)->watch->generation);
}

static enum aetfs_role role_in(enum aetfs_role parent, const char *name)
{
	if (parent == AETFS_MON_GROUPS)
		return AETFS_MONITOR;
	if (parent != AETFS_ROOT && parent != AETFS_CONTROL && parent != AETFS_MONITOR)
		return AETFS_OTHER;
	if (!strcmp(name, "mon_data"))
		return AETFS_MON_DATA;
	if (!strcmp(name, "mon_groups"))
		return AETFS_MON_GROUPS;
	if (parent != AETFS_ROOT)
		return AETFS_OTHER;
	return strcmp(name, "info") ? AETFS_CONTROL : AETFS_INFO;
}

/*
 * A directory that was renamed underneath still has a dentry at its old place,
 * which d_splice_alias() moves here. That fails if it cannot get the locks, as
 * it never can in the middle of a rename. Then leave the old inode to those who
 * hold it, and let the caller make another.
 */
static struct dentry *splice_lower(struct inode *dir, struct dentry *dentry, struct dentry *lower)
{
	enum aetfs_role role = AETFS_OTHER;
	struct dentry *result;
	struct inode *inode;

	if (d_is_dir(lower))
		role = role_in(AETFS_I(dir)->role, dentry->d_name.name);
	inode = aetfs_iget(dir->i_sb, lower, role, role == AETFS_MON_DATA ? dir->i_ino : 0);
	if (IS_ERR(inode))
		return ERR_CAST(inode);
	ihold(inode);
	result = d_splice_alias(inode, dentry);
	if (result == ERR_PTR(-ESTALE))
		remove_inode_hash(inode);
	iput(inode);
	return result;
}

static struct dentry *aetfs_lookup(struct inode *dir, struct dentry *dentry, unsigned int flags)
{
	struct aetfs_entry entry = {};
	struct dentry *lower, *result;

	/* Before the look-up, so that a change during it is not missed. */
	dentry->d_time = current_generation(dir->i_sb);
	if (aetfs_added_find(dir, dentry->d_name.name, dentry->d_name.len, &entry))
		return d_splice_alias(aetfs_added_inode(dir, &entry), dentry);
	if (aetfs_is_added(dir))
		return NULL;

	lower = aet_lookup(AETFS_I(dir)->lower, dentry->d_name.name);
	if (IS_ERR(lower))
		return lower == ERR_PTR(-ENOENT) ? NULL : lower;
	result = splice_lower(dir, dentry, lower);
	if (result == ERR_PTR(-ESTALE))
		result = splice_lower(dir, dentry, lower);
	dput(lower);
	return result;
}

/* A lower dentry stays valid when it is renamed, so its place must be compared too. */
static bool is_in_same_place(struct dentry *dentry, struct dentry *lower)
{
	struct dentry *parent = dget_parent(dentry);
	struct name_snapshot name;
	bool same;

	take_dentry_name_snapshot(&name, dentry);
	spin_lock(&lower->d_lock);
	same = d_inode(lower->d_parent)->i_ino == d_inode(parent)->i_ino &&
	       !strcmp(lower->d_name.name, name.name.name);
	spin_unlock(&lower->d_lock);
	release_dentry_name_snapshot(&name);
	dput(parent);
	return same;
}

static int aetfs_revalidate(COMPAT_REVALIDATE_PARAMETERS(struct dentry *dentry, unsigned int flags))
{
	struct inode *inode = d_inode(dentry);
	struct aetfs_inode *ours;
	unsigned long generation;
	int valid;

	if (flags & LOOKUP_RCU)
		return -ECHILD;
	if (!inode)
		return 0;
	/* An added name is as good as the directory that led to it. */
	if (aetfs_is_added(inode))
		return 1;

	/* Groups change only with an event; CPU hotplug changes mon_L3_* with none. */
	ours = AETFS_I(inode);
	generation = current_generation(dentry->d_sb);
	if (ours->role != AETFS_OTHER && READ_ONCE(dentry->d_time) == generation)
		return 1;

	valid = compat_revalidate(ours->lower);
	if (valid > 0 && ours->role == AETFS_MONITOR)
		valid = is_in_same_place(dentry, ours->lower);
	if (valid > 0)
		WRITE_ONCE(dentry->d_time, generation);
	return valid;
}

const struct dentry_operations aetfs_dops = {
	.d_revalidate = aetfs_revalidate,
};

/* A copy, because looking a name up in resctrl writes resctrl's hash into it. */
static struct qstr name_of(const struct dentry *dentry)
{
	return dentry->d_name;
}

/* As kernfs does, leave @dentry negative: the next walk looks the name up. */
static compat_mkdir_t aetfs_mkdir(struct mnt_idmap *idmap, struct inode *dir,
				  struct dentry *dentry, umode_t mode)
{
	struct path lower = aetfs_lower_path(dir);
	struct qstr name = name_of(dentry);
	int err = mnt_want_write(lower.mnt);

	if (!err) {
		err = compat_mkdir(lower.dentry, &name, mode);
		mnt_drop_write(lower.mnt);
	}
	return compat_mkdir_result(err);
}

static int aetfs_rmdir(struct inode *dir, struct dentry *dentry)
{
	struct path lower = aetfs_lower_path(dir);
	struct qstr name = name_of(dentry);
	int err;

	if (aetfs_is_added(d_inode(dentry)))
		return -EPERM;
	err = mnt_want_write(lower.mnt);
	if (err)
		return err;
	err = compat_rmdir(lower.dentry, &name, AETFS_I(d_inode(dentry))->lower);
	mnt_drop_write(lower.mnt);
	return err;
}

static int aetfs_rename(struct mnt_idmap *idmap, struct inode *old_dir, struct dentry *old,
			struct inode *new_dir, struct dentry *new, unsigned int flags)
{
	struct qstr old_name = name_of(old), new_name = name_of(new);
	struct path lower = aetfs_lower_path(old_dir);
	int err;

	if (aetfs_is_added(d_inode(old)) || aetfs_is_added(new_dir))
		return -EPERM;
	err = mnt_want_write(lower.mnt);
	if (err)
		return err;
	err = compat_rename(lower.dentry, &old_name, AETFS_I(d_inode(old))->lower,
			    AETFS_I(new_dir)->lower, &new_name, flags);
	mnt_drop_write(lower.mnt);
	return err;
}

const struct inode_operations aetfs_dir_iops = {
	.lookup = aetfs_lookup,
	.mkdir = aetfs_mkdir,
	.rmdir = aetfs_rmdir,
	.rename = aetfs_rename,
	.permission = aetfs_permission,
	.getattr = aetfs_getattr,
	.setattr = aetfs_setattr,
	.listxattr = aetfs_listxattr,
};

const struct inode_operations aetfs_added_dir_iops = {
	.lookup = aetfs_lookup,
	.getattr = aetfs_getattr,
	.setattr = aetfs_setattr,
};
