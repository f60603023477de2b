// SPDX-License-Identifier: GPL-2.0-only
/* Extended attributes are resctrl's. The files that we add have none. */
#include <linux/xattr.h>

#include "aetfs/aetfs.h"

/* The VFS has checked the caller, and presents the value itself. */
static int aetfs_getxattr(const struct xattr_handler *handler, struct dentry *unused,
			  struct inode *inode, const char *name, void *value, size_t size)
{
	struct dentry *lower = AETFS_I(inode)->lower;

	if (aetfs_is_added(inode))
		return -EOPNOTSUPP;
	return __vfs_getxattr(lower, d_inode(lower), name, value, size);
}

static int aetfs_setxattr(const struct xattr_handler *handler, struct mnt_idmap *idmap,
			  struct dentry *unused, struct inode *inode, const char *name,
			  const void *value, size_t size, int flags)
{
	struct path lower = aetfs_lower_path(inode);
	int err;

	if (aetfs_is_added(inode))
		return -EOPNOTSUPP;
	err = mnt_want_write(lower.mnt);
	if (err)
		return err;
	if (value)
		err = vfs_setxattr(&nop_mnt_idmap, lower.dentry, name, value, size, flags);
	else
		err = vfs_removexattr(&nop_mnt_idmap, lower.dentry, name);
	mnt_drop_write(lower.mnt);
	return err;
}

ssize_t aetfs_listxattr(struct dentry *dentry, char *list, size_t size)
{
	return vfs_listxattr(AETFS_I(d_inode(dentry))->lower, list, size);
}

static const struct xattr_handler any_name = {
	.prefix = "",
	.get = aetfs_getxattr,
	.set = aetfs_setxattr,
};

const struct xattr_handler *aetfs_xattr_handlers[] = { &any_name, NULL };
