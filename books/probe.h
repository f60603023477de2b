/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_PROBE_H
#define _AET_PROBE_H

#include <linux/fs.h>

struct task_struct *aet_probe_create_token(void);
int aet_probe_rmid(struct task_struct *token, struct file *root, struct file *parent,
		   struct file *group);

#endif
