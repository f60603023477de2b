// SPDX-License-Identifier: GPL-2.0-only
/* regions/NAME: what firmware says of each region, what we made of it, and its health. */
#include "counters/format.h"
#include "sysfs/tree.h"

enum field {
	DEVICE, GUID, KIND, PACKAGE, NUM_RMIDS, STATE, LOSS_COUNT, LOSS_TIME, UPDATE_TIME, FIELDS
};

static struct kobj_attribute field_attrs[FIELDS];

static ssize_t show_state(struct aet_region *region, char *buf)
{
	static const char *const names[] = {
		[AET_FORCED] = "forced",
		[AET_ABSENT] = "absent",
		[AET_OFF] = "off",
		[AET_DISABLED] = "disabled",
		[AET_UNKNOWN] = "unknown",
		[AET_REFUSED] = "refused",
	};
	struct aet_status status;

	if (aet_region_is_served(region) &&
	    !aet_region_read_status(region, AET_UPDATE_TIME, &status))
		return sysfs_emit(buf, "unresponsive: it reads all ones\n");
	if (aet_region_is_served(region) && status.stalled)
		return sysfs_emit(buf, "stalled: its clock has stopped\n");
	if (region->state == AET_ACTIVE)
		return sysfs_emit(buf, "active\n");
	return sysfs_emit(buf, "%s: %s\n", names[region->state], region->reason);
}

static ssize_t show_status(struct aet_region *region, unsigned int word, char *buf)
{
	struct aet_status status;

	if (!aet_region_read_status(region, word, &status))
		return sysfs_emit(buf, AET_UNAVAILABLE);
	if (word == AET_LOSS_COUNT)
		return sysfs_emit(buf, "%llu\n", status.word);
	return sysfs_emit(buf, "%llu.%09ld\n", status.time.tv_sec, status.time.tv_nsec);
}

static ssize_t show_locked(struct aet_region *region, enum field field, char *buf)
{
	switch (field) {
	case DEVICE:
		return sysfs_emit(buf, "%s\n", region->info.device);
	case GUID:
		return sysfs_emit(buf, "0x%08x\n", region->info.guid);
	case KIND:
		return sysfs_emit(buf, "%s\n", aet_kind_name(region->info.kind));
	case PACKAGE:
		return sysfs_emit(buf, "%d\n", region->info.package);
	case NUM_RMIDS:
		return sysfs_emit(buf, "%u\n", region->info.num_rmids);
	case STATE:
		return show_state(region, buf);
	case LOSS_COUNT:
		return show_status(region, AET_LOSS_COUNT, buf);
	case LOSS_TIME:
		return show_status(region, AET_LOSS_TIME, buf);
	default:
		return show_status(region, AET_UPDATE_TIME, buf);
	}
}

static ssize_t field_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	struct aet_region *region = aet_dir_of(kobj)->subject;
	ssize_t length;

	spin_lock(&region->lock);
	length = show_locked(region, attr - field_attrs, buf);
	spin_unlock(&region->lock);
	return length;
}

static struct kobj_attribute field_attrs[FIELDS] = {
	[DEVICE] = __ATTR(device, 0444, field_show, NULL),
	[GUID] = __ATTR(guid, 0444, field_show, NULL),
	[KIND] = __ATTR(kind, 0444, field_show, NULL),
	[PACKAGE] = __ATTR(package, 0444, field_show, NULL),
	[NUM_RMIDS] = __ATTR(num_rmids, 0444, field_show, NULL),
	[STATE] = __ATTR(state, 0444, field_show, NULL),
	[LOSS_COUNT] = __ATTR(data_loss_count, 0444, field_show, NULL),
	[LOSS_TIME] = __ATTR(data_loss_time, 0444, field_show, NULL),
	[UPDATE_TIME] = __ATTR(last_update_time, 0444, field_show, NULL),
};

static struct attribute *region_attrs[] = {
	&field_attrs[DEVICE].attr,
	&field_attrs[GUID].attr,
	&field_attrs[KIND].attr,
	&field_attrs[PACKAGE].attr,
	&field_attrs[NUM_RMIDS].attr,
	&field_attrs[STATE].attr,
	&field_attrs[LOSS_COUNT].attr,
	&field_attrs[LOSS_TIME].attr,
	&field_attrs[UPDATE_TIME].attr,
	NULL
};

static const struct attribute_group region_files = { .attrs = region_attrs };

int aet_sysfs_add_region(struct aet_dir *regions, struct aet_region *region)
{
	return aet_dir_create(&regions->kobj, &region_files, region, "%s-%u",
			      region->info.device, region->info.index) ? 0 : -ENOMEM;
}
