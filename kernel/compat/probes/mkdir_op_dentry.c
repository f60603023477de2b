// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.15: ->mkdir() returns a dentry. */
#include <linux/fs.h>

struct dentry *probe(struct inode *dir)
{
	return dir->i_op->mkdir(NULL, dir, NULL, 0);
}
