// SPDX-License-Identifier: GPL-2.0-only
/* resctrl's own files: each open file holds one of resctrl's, and forwards to it. */
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/poll.h>
#include <linux/uio.h>

#include "aetfs/aetfs.h"

/* The VFS has checked the mode already, through aetfs_permission(). */
int aetfs_open(struct inode *inode, struct file *file)
{
	struct path path = aetfs_lower_path(inode);
	struct file *lower = dentry_open(&path, file->f_flags, file->f_cred);

	if (IS_ERR(lower))
		return PTR_ERR(lower);
	file->private_data = lower;
	return 0;
}

int aetfs_release(struct inode *inode, struct file *file)
{
	fput(file->private_data);
	return 0;
}

/*
 * Lock resctrl's inode, so as to exclude those who bypass us. The lower file
 * must own the lock: closing it is what releases the lock.
 */
int aetfs_flock(struct file *file, int command, struct file_lock *lock)
{
	struct file *lower = file->private_data;
	int err;

	compat_set_lock_owner(lock, lower);
	err = locks_lock_inode_wait(file_inode(lower), lock);
	compat_set_lock_owner(lock, file);
	return err;
}

static ssize_t aetfs_read(struct kiocb *iocb, struct iov_iter *to)
{
	return vfs_iter_read(iocb->ki_filp->private_data, to, &iocb->ki_pos, 0);
}

static ssize_t aetfs_write(struct kiocb *iocb, struct iov_iter *from)
{
	struct file *lower = iocb->ki_filp->private_data;

	/* resctrl has an answer to an empty write, which vfs_iter_write() would not ask for. */
	if (!iov_iter_count(from))
		return kernel_write(lower, "", 0, &iocb->ki_pos);
	return vfs_iter_write(lower, from, &iocb->ki_pos, 0);
}

static __poll_t aetfs_poll(struct file *file, struct poll_table_struct *table)
{
	return vfs_poll(file->private_data, table);
}

const struct file_operations aetfs_file_fops = {
	.open = aetfs_open,
	.release = aetfs_release,
	.flock = aetfs_flock,
	.read_iter = aetfs_read,
	.write_iter = aetfs_write,
	.poll = aetfs_poll,
	.llseek = generic_file_llseek,
	.splice_read = copy_splice_read,
	.splice_write = iter_file_splice_write,
	.fsync = noop_fsync,
};
