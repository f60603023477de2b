// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.3: the VFS takes a struct mnt_idmap in place of a user namespace. */
#include <linux/fs.h>

int (*probe)(struct mnt_idmap *idmap, struct inode *inode, int mask) = inode_permission;
