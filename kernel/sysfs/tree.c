// SPDX-License-Identifier: GPL-2.0-only
/*
 * /sys/kernel/intel_aet, and its events/. The tree only grows, under the
 * machine's lock, and what its files point at outlives it.
 */
#include <linux/slab.h>

#include "pmt/features.h"
#include "sysfs/tree.h"

struct aet_machine *aet_sysfs_machine;

static LIST_HEAD(all_dirs);
static struct aet_dir *top_dir, *events_dir, *regions_dir, *rmids_dir;
static unsigned int regions_shown;
static u32 events_shown;

static void dir_release(struct kobject *kobj)
{
	kfree(aet_dir_of(kobj));
}

static const struct kobj_type dir_type = {
	.release = dir_release,
	.sysfs_ops = &kobj_sysfs_ops,
};

/* Remove @first and all that were made after it. This waits for their readers. */
void aet_dir_destroy_from(struct aet_dir *first)
{
	struct aet_dir *dir;
	bool done;

	do {
		dir = list_last_entry(&all_dirs, struct aet_dir, node);
		done = dir == first;
		list_del(&dir->node);
		kobject_del(&dir->kobj);
		kobject_put(&dir->kobj);
	} while (!done);
}

/* Returns NULL for lack of memory, the only thing that can go wrong with our own names. */
struct aet_dir *aet_dir_create(struct kobject *parent, const struct attribute_group *files,
			       void *subject, const char *format, ...)
{
	struct aet_dir *dir = kzalloc(sizeof(*dir), GFP_KERNEL);
	struct va_format name = { .fmt = format };
	va_list args;
	int err;

	if (!dir)
		return NULL;
	dir->subject = subject;
	list_add_tail(&dir->node, &all_dirs);
	va_start(args, format);
	name.va = &args;
	err = kobject_init_and_add(&dir->kobj, &dir_type, parent, "%pV", &name);
	va_end(args);
	if (err || (files && sysfs_create_group(&dir->kobj, files))) {
		aet_dir_destroy_from(dir);
		return NULL;
	}
	return dir;
}

static const struct aet_event *event_of(struct kobject *kobj)
{
	return aet_dir_of(kobj)->subject;
}

static ssize_t unit_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", event_of(kobj)->unit);
}

static ssize_t fraction_bits_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%u\n", event_of(kobj)->fraction_bits);
}

static ssize_t description_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", event_of(kobj)->description);
}

static struct kobj_attribute unit_attr = __ATTR_RO(unit);
static struct kobj_attribute fraction_bits_attr = __ATTR_RO(fraction_bits);
static struct kobj_attribute description_attr = __ATTR_RO(description);

static struct attribute *event_attrs[] = {
	&unit_attr.attr,
	&fraction_bits_attr.attr,
	&description_attr.attr,
	NULL
};

static const struct attribute_group event_files = { .attrs = event_attrs };

static ssize_t rescan_store(struct kobject *kobj, struct kobj_attribute *attr, const char *buf,
			    size_t count)
{
	if (!sysfs_streq(buf, "1"))
		return -EINVAL;
	return aet_machine_rescan(aet_sysfs_machine) ?: count;
}

static ssize_t other_features_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	const u32 *ids;
	unsigned int count = aet_pmt_other_features(&ids);
	int length = 0;

	for (unsigned int i = 0; i < count; i++)
		length += sysfs_emit_at(buf, length, "%s0x%x", i ? " " : "", ids[i]);
	return length + sysfs_emit_at(buf, length, "\n");
}

static struct kobj_attribute rescan_attr = __ATTR_WO(rescan);
static struct kobj_attribute other_features_attr = __ATTR_RO(other_features);
static struct attribute *top_attrs[] = { &rescan_attr.attr, &other_features_attr.attr, NULL };
static const struct attribute_group top_files = { .attrs = top_attrs };

static int update_events(struct aet_machine *machine)
{
	for (u32 fresh = machine->served & ~events_shown; fresh;) {
		unsigned int id = aet_events_pop(&fresh);
		const struct aet_event *event = machine->events[id];

		if (!aet_dir_create(&events_dir->kobj, &event_files, (void *)event, "%s",
				    event->name))
			return -ENOMEM;
		events_shown |= BIT(id);
	}
	return 0;
}

static int update_regions(struct aet_machine *machine)
{
	struct aet_region *region;
	unsigned int position = 0;

	list_for_each_entry(region, &machine->regions, node) {
		if (position++ < regions_shown)
			continue;
		if (aet_sysfs_add_region(regions_dir, region))
			return -ENOMEM;
		regions_shown++;
	}
	return 0;
}

static int update(struct notifier_block *block, unsigned long unused, void *machine)
{
	return notifier_from_errno(update_events(machine) ?: aet_sysfs_update_rmids(rmids_dir) ?:
				   update_regions(machine));
}

static struct notifier_block watcher = { .notifier_call = update };

int aet_sysfs_init(struct aet_machine *machine)
{
	int err = -ENOMEM;

	aet_sysfs_machine = machine;
	top_dir = aet_dir_create(kernel_kobj, NULL, NULL, "intel_aet");
	if (!top_dir)
		return -ENOMEM;
	events_dir = aet_dir_create(&top_dir->kobj, NULL, NULL, "events");
	regions_dir = aet_dir_create(&top_dir->kobj, NULL, NULL, "regions");
	rmids_dir = aet_dir_create(&top_dir->kobj, NULL, NULL, "rmids");
	if (events_dir && regions_dir && rmids_dir)
		err = aet_sysfs_init_rmids() ?: aet_machine_watch(machine, &watcher) ?:
		      sysfs_create_group(&top_dir->kobj, &top_files);
	if (err)
		aet_sysfs_exit();
	return err;
}

void aet_sysfs_exit(void)
{
	aet_machine_unwatch(aet_sysfs_machine, &watcher);
	/* Not under the machine's lock: a rescan that this waits for may want it. */
	aet_dir_destroy_from(top_dir);
	aet_sysfs_exit_rmids();
}
