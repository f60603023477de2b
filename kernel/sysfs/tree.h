/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_SYSFS_TREE_H
#define _AET_SYSFS_TREE_H

#include <linux/kobject.h>

#include "counters/machine.h"
#include "counters/region.h"

/**
 * struct aet_dir - a directory under /sys/kernel/intel_aet
 * @kobj: its kobject
 * @node: in the list of all, which is torn down newest first
 * @subject: the event or region that its files describe
 * @rmid: in a mon_data, whose counts are below it
 * @events: in a mon_data, those that have files so far
 */
struct aet_dir {
	struct kobject kobj;
	struct list_head node;
	void *subject;
	u32 rmid, events;
};

extern struct aet_machine *aet_sysfs_machine;

static inline struct aet_dir *aet_dir_of(struct kobject *kobj)
{
	return container_of(kobj, struct aet_dir, kobj);
}

__printf(4, 5)
struct aet_dir *aet_dir_create(struct kobject *parent, const struct attribute_group *files,
			       void *subject, const char *format, ...);
void aet_dir_destroy_from(struct aet_dir *first);

int aet_sysfs_add_region(struct aet_dir *regions, struct aet_region *region);
int aet_sysfs_update_rmids(struct aet_dir *rmids);
int aet_sysfs_init_rmids(void);
void aet_sysfs_exit_rmids(void);

#endif
