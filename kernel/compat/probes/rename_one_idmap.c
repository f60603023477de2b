// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.18: struct renamedata has one id map, not two. */
#include <linux/fs.h>

size_t probe = offsetof(struct renamedata, mnt_idmap);
