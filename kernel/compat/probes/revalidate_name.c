// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.14: ->d_revalidate() is given the parent and the name. */
#include <linux/fs.h>

int revalidate(struct inode *dir, const struct qstr *name, struct dentry *dentry,
	       unsigned int flags);

struct dentry_operations const probe = { .d_revalidate = revalidate };
