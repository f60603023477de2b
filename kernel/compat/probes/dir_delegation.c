// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.19: vfs_mkdir() and vfs_rmdir() take a delegation to break. */
#include <linux/fs.h>

int probe(struct inode *dir)
{
	return vfs_rmdir(NULL, dir, NULL, NULL);
}
