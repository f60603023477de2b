// SPDX-License-Identifier: GPL-2.0-only
/* Until Linux 6.8, fsnotify_add_mark() takes a filesystem id. */
#include <linux/fsnotify_backend.h>

int (*probe)(struct fsnotify_mark *mark, fsnotify_connp_t *connp, unsigned int type, int flags,
	     __kernel_fsid_t *fsid) = fsnotify_add_mark;
