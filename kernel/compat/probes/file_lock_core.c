// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.9: a lock's file and owner move into struct file_lock_core. */
#include <linux/filelock.h>

size_t probe = offsetof(struct file_lock, c.flc_file);
