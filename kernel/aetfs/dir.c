// SPDX-License-Identifier: GPL-2.0-only
/* Listing a directory: resctrl's entries at resctrl's positions, and then ours. */
#include "aetfs/aetfs.h"

/* kernfs places its entries below this, and rests here after the last. */
#define LOWER_END	INT_MAX
#define AFTER_DOTS	2

struct filter {
	struct dir_context context;
	struct dir_context *caller;
	struct inode *dir;
};

/* The in-tree driver has entries of the same names as ours, which ours hide. */
static compat_filldir_t emit_unless_hidden(struct dir_context *context, const char *name,
					   int length, loff_t position, u64 ino, unsigned int type)
{
	struct filter *filter = container_of(context, struct filter, context);
	struct aetfs_entry entry;

	filter->caller->pos = position;
	return compat_go_on(aetfs_added_find(filter->dir, name, length, &entry) ||
			    dir_emit(filter->caller, name, length, ino, type));
}

static void emit_added(struct inode *dir, struct dir_context *context, loff_t first)
{
	struct aetfs_entry entry;
	int slot;

	if (context->pos < first || context->pos - first > INT_MAX)
		return;
	while ((slot = aetfs_added_next(dir, context->pos - first, &entry)) >= 0) {
		context->pos = first + slot;
		if (!dir_emit(context, entry.name, strlen(entry.name), entry.ino,
			      aetfs_entry_is_dir(&entry) ? DT_DIR : DT_REG))
			return;
		context->pos++;
	}
}

/* Not iterate_dir(), which can wait for a fanotify listener: our directory is locked. */
static int iterate_lower(struct file *lower, struct dir_context *context)
{
	struct inode *dir = file_inode(lower);
	int err = down_read_killable(&dir->i_rwsem);

	if (err)
		return err;
	err = IS_DEADDIR(dir) ? -ENOENT : lower->f_op->iterate_shared(lower, context);
	inode_unlock_shared(dir);
	return err;
}

static int aetfs_iterate(struct file *file, struct dir_context *context)
{
	struct filter filter = {
		.context.actor = emit_unless_hidden,
		.context.pos = min_t(loff_t, context->pos, LOWER_END),
		.caller = context,
		.dir = file_inode(file),
	};
	int err = iterate_lower(file->private_data, &filter.context);

	if (err)
		return err;
	if (context->pos < LOWER_END)
		context->pos = filter.context.pos;
	emit_added(filter.dir, context, LOWER_END);
	return 0;
}

/* Our positions can be past the largest that resctrl's superblock allows. */
static loff_t aetfs_dir_llseek(struct file *file, loff_t offset, int whence)
{
	return generic_file_llseek_size(file, offset, whence, MAX_LFS_FILESIZE, 0);
}

const struct file_operations aetfs_dir_fops = {
	.open = aetfs_open,
	.release = aetfs_release,
	.flush = aetfs_flush,
	.lock = aetfs_lock,
	.flock = aetfs_lock,
	.read = generic_read_dir,
	.iterate_shared = aetfs_iterate,
	.llseek = aetfs_dir_llseek,
};

static int aetfs_iterate_added(struct file *file, struct dir_context *context)
{
	if (dir_emit_dots(file, context))
		emit_added(file_inode(file), context, AFTER_DOTS);
	return 0;
}

const struct file_operations aetfs_added_dir_fops = {
	.read = generic_read_dir,
	.iterate_shared = aetfs_iterate_added,
	.llseek = generic_file_llseek,
};
