// SPDX-License-Identifier: GPL-2.0-only
/* The added files that are not counters. Here too, only a read at offset 0 makes new text. */
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "aetfs/aetfs.h"
#include "aetfs/threads.h"
#include "uapi/aet_gauges.h"

struct info_file {
	struct mutex lock;		/* covers the rest */
	char *text;
	size_t length;
	struct aet_choice *choice;	/* of a reader that wants the binary snapshot */
};

static char *make_features(const struct aet_machine *machine, size_t *length)
{
	char *text = kmalloc(AET_MAX_EVENTS * AET_NAME_SIZE + 1, GFP_KERNEL);
	u8 ids[AET_MAX_EVENTS];
	unsigned int count = aet_machine_list_events(machine, aet_machine_served(machine), ids);

	*length = 0;
	for (unsigned int i = 0; text && i < count; i++)
		*length += sprintf(text + *length, "%s\n", machine->events[ids[i]]->name);
	return text;
}

static char *make_number(u32 number, size_t *length)
{
	char *text = kasprintf(GFP_KERNEL, "%u\n", number);

	*length = text ? strlen(text) : 0;
	return text;
}

static int make_info(struct inode *inode, struct info_file *info)
{
	struct aet_books *books = aetfs_books(inode);

	kvfree(info->text);
	info->text = NULL;
	switch (AETFS_I(inode)->role) {
	case AETFS_FEATURES:
		info->text = make_features(books->machine, &info->length);
		break;
	case AETFS_SNAPSHOT:
		if (info->choice)
			info->text = aet_books_counts(books, info->choice, ktime_get(),
						      &info->length);
		else
			info->text = aet_books_snapshot(books, ktime_get(), &info->length);
		break;
	case AETFS_NUM_RMIDS:
		info->text = make_number(READ_ONCE(books->machine->num_rmids), &info->length);
		break;
	default:
		info->text = make_number(0, &info->length);
	}
	return info->text ? 0 : -ENOMEM;
}

static int info_open(struct inode *inode, struct file *file)
{
	struct info_file *info;

	if (file->f_mode & FMODE_WRITE)
		return -EACCES;
	info = kzalloc(sizeof(*info), GFP_KERNEL);
	if (!info)
		return -ENOMEM;
	mutex_init(&info->lock);
	file->private_data = info;
	return 0;
}

static int info_release(struct inode *inode, struct file *file)
{
	struct info_file *info = file->private_data;

	kvfree(info->text);
	kfree(info->choice);
	kfree(info);
	return 0;
}

static ssize_t info_read(struct kiocb *iocb, struct iov_iter *to)
{
	struct info_file *info = iocb->ki_filp->private_data;
	ssize_t result = 0;

	if (mutex_lock_killable(&info->lock))
		return -EINTR;
	if (!iocb->ki_pos || !info->text)
		result = make_info(file_inode(iocb->ki_filp), info);
	if (!result)
		result = aetfs_copy_text(iocb, to, info->text, info->length);
	mutex_unlock(&info->lock);
	return result;
}

static int choose(struct info_file *info, const struct aet_choice __user *from)
{
	struct aet_choice *choice;
	int err;

	choice = kmalloc(sizeof(*choice), GFP_KERNEL_ACCOUNT);
	if (!choice)
		return -ENOMEM;
	err = copy_from_user(choice, from, sizeof(*choice)) ? -EFAULT :
	      aet_choice_check(choice) ?: mutex_lock_killable(&info->lock);
	if (!err) {
		swap(info->choice, choice);
		mutex_unlock(&info->lock);
	}
	kfree(choice);
	return err;
}

static int read_gauges(struct aet_machine *machine, struct aet_gauges __user *gauges)
{
	u32 served = aet_machine_served(machine), energy = served & READ_ONCE(machine->energy);
	u32 count, reserved;

	/* As for the list of threads, whose caller this is too. */
	if (!capable(CAP_DAC_OVERRIDE))
		return -EPERM;
	if (get_user(count, &gauges->count) || get_user(reserved, &gauges->reserved))
		return -EFAULT;
	if (count > AET_MAX_GAUGES || reserved)
		return -EINVAL;
	if (!energy)
		return -ENODATA;
	for (u32 i = 0; i < count; i++) {
		struct aet_sample sample;
		u64 total = 0;
		u32 rmid;

		if (get_user(rmid, &gauges->rmids[i]))
			return -EFAULT;
		if (rmid >= machine->config.cpu_rmids)
			return -EINVAL;
		for (unsigned int p = 0; p < machine->nr_packages; p++) {
			aet_package_read(&machine->packages[p], rmid, energy, AET_TOTAL, &sample);
			total += sample.count[__ffs(energy)];
		}
		if (put_user(total, &gauges->totals[i]))
			return -EFAULT;
	}
	return 0;
}

static long info_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct inode *inode = file_inode(file);
	void __user *from = (void __user *)argument;

	if (AETFS_I(inode)->role != AETFS_SNAPSHOT)
		return -ENOTTY;
	switch (command) {
	case AET_IOC_CHOOSE:
		return choose(file->private_data, from);
	case AET_IOC_THREADS:
		return aetfs_list_threads(&AETFS_SB(inode->i_sb)->watch->probe, from);
	case AET_IOC_GAUGES:
		return read_gauges(aetfs_books(inode)->machine, from);
	default:
		return -ENOTTY;
	}
}

const struct file_operations aetfs_info_fops = {
	.open = info_open,
	.release = info_release,
	.read_iter = info_read,
	.unlocked_ioctl = info_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.llseek = generic_file_llseek,
	.splice_read = copy_splice_read,
	.fsync = noop_fsync,
};
