// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.19: start_creating() and its kin lock the parent and look up the name. */
#include <linux/namei.h>

struct dentry *(*probe)(struct dentry *parent, struct qstr *name) = start_creating_noperm;
