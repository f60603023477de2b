// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.17: struct renamedata holds the parents' dentries, not their inodes. */
#include <linux/fs.h>

size_t probe = offsetof(struct renamedata, old_parent);
