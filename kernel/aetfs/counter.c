// SPDX-License-Identifier: GPL-2.0-only
/*
 * A group's counter files. A read at offset 0 makes the text anew, and later
 * reads go on in that text, so that a count read in pieces is not torn.
 */
#include <linux/slab.h>

#include "aetfs/aetfs.h"
#include "counters/format.h"

struct count_text {
	size_t length;
	char bytes[AET_COUNT_SIZE];
};

struct counter_file {
	struct aet_group *group;
	struct count_text text;		/* under the file's f_lock */
};

/* A group's files can be seen before a rescan has entered it in the books. */
static struct aet_group *find_group(struct inode *inode)
{
	struct aet_watch *watch = AETFS_SB(inode->i_sb)->watch;
	struct aet_group *group = aet_books_get(watch->books, AETFS_I(inode)->group_ino);

	/* The first flush may only see out a rescan that was failing already. */
	for (int flushes = 0; !group && flushes < 2; flushes++) {
		flush_delayed_work(&watch->rescan);
		group = aet_books_get(watch->books, AETFS_I(inode)->group_ino);
	}
	return group;
}

static int counter_open(struct inode *inode, struct file *file)
{
	struct counter_file *counter;

	if (file->f_mode & FMODE_WRITE)
		return -EACCES;
	counter = kmalloc(sizeof(*counter), GFP_KERNEL);
	if (!counter)
		return -ENOMEM;
	counter->text.length = 0;
	counter->group = find_group(inode);
	if (!counter->group) {
		kfree(counter);
		return -ENODEV;
	}
	file->private_data = counter;
	return 0;
}

static int counter_release(struct inode *inode, struct file *file)
{
	struct counter_file *counter = file->private_data;

	aet_group_put(counter->group);
	kfree(counter);
	return 0;
}

static int make_count(struct inode *inode, struct aet_group *group, struct count_text *text)
{
	const struct aetfs_inode *ours = AETFS_I(inode);
	struct aet_books *books = aetfs_books(inode);
	u64 count;
	int err;

	err = aet_account_read(books->ledgers[ours->package], &group->accounts[ours->package],
			       ours->event, AETFS_SB(inode->i_sb)->options.raw, &count);
	if (!err)
		text->length = aet_format_count(text->bytes, count,
						books->machine->events[ours->event]->fraction_bits);
	else if (err == -ENODATA)
		text->length = strscpy(text->bytes, AET_UNAVAILABLE, sizeof(text->bytes));
	return err == -ENODATA ? 0 : err;
}

static ssize_t counter_read(struct kiocb *iocb, struct iov_iter *to)
{
	struct file *file = iocb->ki_filp;
	struct counter_file *counter = file->private_data;
	struct count_text text;

	text.length = 0;
	if (iocb->ki_pos) {
		spin_lock(&file->f_lock);
		text = counter->text;
		spin_unlock(&file->f_lock);
	}
	if (!text.length) {
		int err = make_count(file_inode(file), counter->group, &text);

		if (err)
			return err;
		spin_lock(&file->f_lock);
		counter->text = text;
		spin_unlock(&file->f_lock);
	}
	return aetfs_copy_text(iocb, to, text.bytes, text.length);
}

const struct file_operations aetfs_counter_fops = {
	.open = counter_open,
	.release = counter_release,
	.read_iter = counter_read,
	.llseek = generic_file_llseek,
	.splice_read = copy_splice_read,
	.fsync = noop_fsync,
};
