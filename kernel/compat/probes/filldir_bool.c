// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.1, and not RHEL 9: a directory's actor returns whether to go on, not an error. */
#include <linux/fs.h>

bool actor(struct dir_context *context, const char *name, int length, loff_t position, u64 ino,
	   unsigned int type);

filldir_t probe = actor;
