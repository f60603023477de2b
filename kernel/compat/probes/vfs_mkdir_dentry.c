// SPDX-License-Identifier: GPL-2.0-only
/*
 * Linux 6.15: vfs_mkdir() returns a dentry, and drops its argument on error.
 * This fails again once dir_delegation.c compiles, so ask for that one first.
 */
#include <linux/fs.h>

struct dentry *(*probe)(struct mnt_idmap *idmap, struct inode *dir, struct dentry *dentry,
			umode_t mode) = vfs_mkdir;
