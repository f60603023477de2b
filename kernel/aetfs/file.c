// SPDX-License-Identifier: GPL-2.0-only
/* resctrl's own files: each open file holds one of resctrl's, and forwards to it. */
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/poll.h>
#include <linux/uio.h>

#include "aetfs/aetfs.h"

/*
 * The VFS has checked the caller already: the mode through aetfs_permission(), and
 * any sandbox against the path that the caller used. Landlock and AppArmor would
 * refuse the lower path, which no rule can name, so the kernel opens that.
 * Reads and writes are the caller's, and resctrl checks them as such.
 */
int aetfs_open(struct inode *inode, struct file *file)
{
	const struct cred *kernel = AETFS_SB(inode->i_sb)->kernel_cred;
	const struct cred *caller = override_creds(kernel);
	struct path path = aetfs_lower_path(inode);
	struct file *lower = dentry_open(&path, file->f_flags, kernel);

	revert_creds(caller);
	if (IS_ERR(lower))
		return PTR_ERR(lower);
	/* A resctrl that asks who opened the file, as cgroupfs does, must not hear "the kernel". */
	put_cred(lower->f_cred);
	lower->f_cred = get_cred(file->f_cred);
	file->private_data = lower;
	return 0;
}

int aetfs_release(struct inode *inode, struct file *file)
{
	aetfs_remove_stray_locks(file->private_data);
	fput(file->private_data);
	return 0;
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
	.flush = aetfs_flush,
	.lock = aetfs_lock,
	.flock = aetfs_lock,
	.read_iter = aetfs_read,
	.write_iter = aetfs_write,
	.poll = aetfs_poll,
	.llseek = generic_file_llseek,
	.splice_read = copy_splice_read,
	.splice_write = iter_file_splice_write,
	.fsync = noop_fsync,
};
