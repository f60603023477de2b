// SPDX-License-Identifier: GPL-2.0-only
/*
 * Linux 6.19: a failed vfs_mkdir() unlocks the parent. Its type does not show
 * that, but the same change took the parent out of end_creating()'s arguments.
 */
#include <linux/namei.h>

void (*probe)(struct dentry *child) = end_creating;
