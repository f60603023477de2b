// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.17: set_default_d_op() replaces sb->s_d_op. */
#include <linux/fs.h>

void *probe = set_default_d_op;
