// SPDX-License-Identifier: GPL-2.0-only
/*
 * rmids/N/mon_data/mon_PERF_PKG_YY/EVENT: raw counts, with no need of resctrl.
 * There are ten thousand, so a package's directory is a group, which needs no kobject.
 */
#include <linux/sched.h>
#include <linux/slab.h>

#include "counters/format.h"
#include "sysfs/tree.h"

/* One event on one package. The directory says of which RMID. */
struct count_file {
	struct kobj_attribute attr;
	struct aet_package *package;
	unsigned int event;
};

/* By package and event id. */
static struct count_file (*count_files)[AET_MAX_EVENTS];
/* By RMID. */
static struct aet_dir **mon_data_dirs;

static ssize_t count_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	const struct count_file *file = container_of(attr, struct count_file, attr);
	struct aet_sample sample;

	aet_package_read(file->package, aet_dir_of(kobj)->rmid, BIT(file->event), AET_RAW, &sample);
	if (!sample.available)
		return sysfs_emit(buf, AET_UNAVAILABLE);
	return aet_format_count(buf, sample.count[file->event],
				aet_sysfs_machine->events[file->event]->fraction_bits);
}

static const struct attribute *count_attr(unsigned int package, unsigned int event)
{
	struct count_file *file = &count_files[package][event];

	if (!file->package) {
		sysfs_attr_init(&file->attr.attr);
		file->attr.attr.name = aet_sysfs_machine->events[event]->name;
		/* Fine-grained energy is a side channel. */
		file->attr.attr.mode = 0440;
		file->attr.show = count_show;
		file->package = &aet_sysfs_machine->packages[package];
		file->event = event;
	}
	return &file->attr.attr;
}

static int add_rmid(struct aet_dir *rmids, u32 rmid)
{
	struct aet_dir *top = aet_dir_create(&rmids->kobj, NULL, NULL, "%u", rmid), *mon_data;
	struct aet_machine *machine = aet_sysfs_machine;
	static struct attribute *none[] = { NULL };
	int err;

	if (!top)
		return -ENOMEM;
	mon_data = aet_dir_create(&top->kobj, NULL, NULL, "mon_data");
	err = mon_data ? 0 : -ENOMEM;
	for (unsigned int i = 0; !err && i < machine->nr_packages; i++) {
		struct attribute_group dir = {
			.name = machine->packages[i].dir_name,
			.attrs = none,
		};

		err = sysfs_create_group(&mon_data->kobj, &dir);
	}
	if (err) {
		aet_dir_destroy_from(top);
		return err;
	}
	mon_data->rmid = rmid;
	mon_data_dirs[rmid] = mon_data;
	return 0;
}

/* On all packages, or on none. */
static int add_count(struct aet_dir *mon_data, unsigned int event)
{
	const struct aet_package *packages = aet_sysfs_machine->packages;

	for (unsigned int i = 0; i < aet_sysfs_machine->nr_packages; i++) {
		if (!sysfs_add_file_to_group(&mon_data->kobj, count_attr(i, event),
					     packages[i].dir_name))
			continue;
		while (i--)
			sysfs_remove_file_from_group(&mon_data->kobj, count_attr(i, event),
						     packages[i].dir_name);
		return -ENOMEM;
	}
	mon_data->events |= BIT(event);
	return 0;
}

int aet_sysfs_update_rmids(struct aet_dir *rmids)
{
	struct aet_machine *machine = aet_sysfs_machine;

	lockdep_assert_held(&machine->lock);
	for (u32 rmid = 0; rmid < machine->max_rmids; rmid++) {
		if (!mon_data_dirs[rmid] && add_rmid(rmids, rmid))
			return -ENOMEM;
		for (u32 fresh = machine->served & ~mon_data_dirs[rmid]->events; fresh;) {
			if (add_count(mon_data_dirs[rmid], aet_events_pop(&fresh)))
				return -ENOMEM;
		}
		cond_resched();
	}
	return 0;
}

/* Call aet_sysfs_exit_rmids() even if this fails. */
int aet_sysfs_init_rmids(void)
{
	struct aet_machine *machine = aet_sysfs_machine;

	count_files = kvcalloc(machine->nr_packages, sizeof(*count_files), GFP_KERNEL);
	mon_data_dirs = kvcalloc(machine->config.cpu_rmids, sizeof(*mon_data_dirs), GFP_KERNEL);
	return count_files && mon_data_dirs ? 0 : -ENOMEM;
}

/* After the directories are gone. */
void aet_sysfs_exit_rmids(void)
{
	kvfree(count_files);
	kvfree(mon_data_dirs);
}
