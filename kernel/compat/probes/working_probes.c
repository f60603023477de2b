// SPDX-License-Identifier: GPL-2.0-only
/* Every kernel passes this one. If it fails, the others prove nothing. */
#include <linux/fs.h>
#include <linux/fsnotify_backend.h>
#include <linux/namei.h>

void (*probe)(struct inode *inode) = iput;
