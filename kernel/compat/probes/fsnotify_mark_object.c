// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.10: fsnotify_add_mark() takes the object, not its connector. */
#include <linux/fsnotify_backend.h>

int (*probe)(struct fsnotify_mark *mark, void *object, unsigned int type,
	     int flags) = fsnotify_add_mark;
