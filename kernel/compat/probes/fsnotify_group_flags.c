// SPDX-License-Identifier: GPL-2.0-only
/* Linux 5.19, and not RHEL 9: fsnotify_alloc_group() takes flags. */
#include <linux/fsnotify_backend.h>

struct fsnotify_group *(*probe)(const struct fsnotify_ops *ops, int flags) = fsnotify_alloc_group;
