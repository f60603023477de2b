// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.16: lookup_noperm() and its kin replace lookup_one_len(). */
#include <linux/namei.h>

struct dentry *(*probe)(struct qstr *name, struct dentry *parent) = lookup_noperm;
