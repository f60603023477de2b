// SPDX-License-Identifier: GPL-2.0-only
/*
 * flock() and fcntl() locks. They are put on resctrl's inode, in the lower file's
 * name, so as to exclude those who bypass us. The VFS sees none on our inode, so
 * it releases none when our file is closed.
 */
#include "aetfs/aetfs.h"

int aetfs_lock(struct file *file, int command, struct file_lock *lock)
{
	fl_owner_t owner = lock->COMPAT_LOCK(owner);
	struct file *lower = file->private_data;
	int err = 0;

	/* What an open file owns, the lower file's last close releases. */
	lock->COMPAT_LOCK(file) = lower;
	if (owner == file)
		lock->COMPAT_LOCK(owner) = lower;
	if (command == F_GETLK || command == F_OFD_GETLK) {
		posix_test_lock(lower, lock);
	} else {
		err = locks_lock_inode_wait(file_inode(lower), lock);
		lock->COMPAT_LOCK(file) = file;
		lock->COMPAT_LOCK(owner) = owner;
	}
	return err;
}

/* What a process owns, any close of its releases. */
int aetfs_flush(struct file *file, fl_owner_t owner)
{
	locks_remove_posix(file->private_data, owner);
	return 0;
}

static fl_owner_t find_owner(struct file_lock_context *locks, const struct file *lower)
{
	fl_owner_t owner = NULL;
	struct file_lock *lock;

	spin_lock(&locks->flc_lock);
	list_for_each_entry(lock, &locks->flc_posix, COMPAT_LOCK(list)) {
		if (lock->COMPAT_LOCK(file) == lower)
			owner = lock->COMPAT_LOCK(owner);
	}
	spin_unlock(&locks->flc_lock);
	return owner;
}

/* One thread may be granted a lock after another has closed the file. */
void aetfs_remove_stray_locks(struct file *lower)
{
	struct file_lock_context *locks = compat_locks_of(file_inode(lower));
	fl_owner_t owner;

	while (locks && (owner = find_owner(locks, lower)))
		locks_remove_posix(lower, owner);
}
