// SPDX-License-Identifier: GPL-2.0-only
/*
 * The names that aetfs adds to a directory. Each has a slot there, which does
 * not change when more events are served, and so can be its readdir position.
 */
#include "aetfs/aetfs.h"

/* resctrl's inode numbers count up from 1, and stay far below ours. */
#define ADDED_INO	BIT(62)
#define SLOT_BITS	9

static bool fill_slot(const struct aetfs_inode *dir, const struct aet_machine *machine,
		      unsigned int slot, struct aetfs_entry *entry)
{
	static const char *const info_files[] = { "mon_features", "num_rmids", "snapshot" };

	switch (dir->role) {
	case AETFS_MON_DATA:
		entry->role = AETFS_PACKAGE_DIR;
		entry->package = slot;
		entry->name = machine->packages[slot].dir_name;
		return true;
	case AETFS_PACKAGE_DIR:
		if (!(aet_machine_served(machine) & BIT(slot)))
			return false;
		entry->role = AETFS_COUNTER;
		entry->package = dir->package;
		entry->event = slot;
		entry->name = machine->events[slot]->name;
		return true;
	case AETFS_INFO:
		entry->role = AETFS_INFO_DIR;
		entry->name = "PERF_PKG_MON";
		return true;
	default:
		entry->role = AETFS_FEATURES + slot;
		entry->name = info_files[slot];
		return true;
	}
}

static unsigned int nr_slots(const struct aetfs_inode *dir, const struct aet_machine *machine)
{
	switch (dir->role) {
	case AETFS_MON_DATA:
		return machine->nr_packages;
	case AETFS_PACKAGE_DIR:
		return AET_MAX_EVENTS;
	case AETFS_INFO:
		return 1;
	case AETFS_INFO_DIR:
		return AETFS_SNAPSHOT - AETFS_FEATURES + 1;
	default:
		return 0;
	}
}

/* The two low digits, in base 2^SLOT_BITS, are the slots on the way down. */
static unsigned long inode_number(const struct inode *dir, unsigned int slot)
{
	if (aetfs_is_added(dir))
		return dir->i_ino + slot + 1;
	return ADDED_INO | dir->i_ino << 2 * SLOT_BITS | (slot + 1) << SLOT_BITS;
}

/* Describe @dir's first added entry at or after @slot. Returns its slot, or -ENOENT. */
int aetfs_added_next(const struct inode *dir, unsigned int slot, struct aetfs_entry *entry)
{
	const struct aet_machine *machine = aetfs_books(dir)->machine;

	for (; slot < nr_slots(AETFS_I(dir), machine); slot++) {
		if (!fill_slot(AETFS_I(dir), machine, slot, entry))
			continue;
		entry->ino = inode_number(dir, slot);
		return slot;
	}
	return -ENOENT;
}

static bool is_called(const struct aetfs_entry *entry, const char *name, size_t length)
{
	return !strncmp(entry->name, name, length) && !entry->name[length];
}

/*
 * runc and cAdvisor open these in every directory under mon_data, and give up on
 * all statistics if one is missing. They read 0, which adds nothing to a sum, and
 * are not listed, since other clients take every listed file for an event.
 */
static bool find_cache_event(const struct inode *dir, const char *name, size_t length,
			     struct aetfs_entry *entry)
{
	static const char *const names[] = {
		"llc_occupancy", "mbm_total_bytes", "mbm_local_bytes",
	};

	entry->role = AETFS_NO_CACHE;
	for (unsigned int i = 0; i < ARRAY_SIZE(names); i++) {
		entry->name = names[i];
		entry->ino = inode_number(dir, AET_MAX_EVENTS + i);
		if (is_called(entry, name, length))
			return true;
	}
	return false;
}

bool aetfs_added_find(const struct inode *dir, const char *name, size_t length,
		      struct aetfs_entry *entry)
{
	for (int slot = 0; (slot = aetfs_added_next(dir, slot, entry)) >= 0; slot++) {
		if (is_called(entry, name, length))
			return true;
	}
	return AETFS_I(dir)->role == AETFS_PACKAGE_DIR &&
	       find_cache_event(dir, name, length, entry);
}

struct inode *aetfs_added_inode(struct inode *dir, const struct aetfs_entry *entry)
{
	const struct aetfs_options *options = &AETFS_SB(dir->i_sb)->options;
	struct inode *inode = new_inode(dir->i_sb);
	struct aetfs_inode *ours;

	if (!inode)
		return ERR_PTR(-ENOMEM);
	ours = AETFS_I(inode);
	ours->role = entry->role;
	ours->lower = dget(AETFS_I(dir)->lower);
	ours->group_ino = AETFS_I(dir)->group_ino;
	ours->package = entry->package;
	ours->event = entry->event;
	inode->i_ino = entry->ino;

	if (aetfs_entry_is_dir(entry)) {
		inode->i_mode = S_IFDIR | 0555;
		inode->i_op = &aetfs_added_dir_iops;
		inode->i_fop = &aetfs_added_dir_fops;
		set_nlink(inode, 2);
		lockdep_annotate_inode_mutex_key(inode);
		return inode;
	}
	inode->i_mode = S_IFREG | 0444;
	inode->i_op = &aetfs_added_file_iops;
	inode->i_fop = entry->role == AETFS_COUNTER ? &aetfs_counter_fops : &aetfs_info_fops;
	if (entry->role == AETFS_COUNTER || entry->role == AETFS_SNAPSHOT) {
		inode->i_mode = S_IFREG | options->mode;
		inode->i_gid = options->gid;
	}
	return inode;
}
