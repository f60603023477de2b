// SPDX-License-Identifier: GPL-2.0-only
/* Walking resctrl for the groups that no event has brought into the books. */
#include <linux/file.h>
#include <linux/slab.h>

#include "books/watch.h"

struct name {
	struct list_head node;
	char text[];
};

struct listing {
	struct dir_context context;
	struct list_head names;
	int err;
};

static bool collect(struct dir_context *context, const char *text, int length, loff_t position,
		    u64 ino, unsigned int type)
{
	struct listing *listing = container_of(context, struct listing, context);
	struct name *name;

	if (type != DT_DIR || (length <= 2 && !memcmp(text, "..", length)))
		return true;
	name = kzalloc(struct_size(name, text, length + 1), GFP_KERNEL);
	if (!name) {
		listing->err = -ENOMEM;
		return false;
	}
	memcpy(name->text, text, length);
	list_add_tail(&name->node, &listing->names);
	return true;
}

/* Fill @listing with the names of @dir's subdirectories. */
static int list_directories(struct aet_watch *watch, struct dentry *dir, struct listing *listing)
{
	struct path path = { .mnt = watch->root.mnt, .dentry = dir };
	struct file *file = dentry_open(&path, O_RDONLY | O_DIRECTORY, watch->cred);
	int err;

	listing->context.actor = collect;
	INIT_LIST_HEAD(&listing->names);
	if (IS_ERR(file))
		return PTR_ERR(file);
	/* kernfs goes on until the actor refuses an entry. */
	err = iterate_dir(file, &listing->context);
	fput(file);
	return err == -ENOENT ? 0 : err ?: listing->err;
}

static int adopt_children(struct aet_watch *watch, struct dentry *control, bool missed_some);

/* Adopt what is in @dir, and what is in those. Go on after an error, and return the last. */
static int adopt_directory(struct aet_watch *watch, struct dentry *dir, bool missed_some)
{
	struct listing listing = {};
	int err = list_directories(watch, dir, &listing);
	struct name *name, *next;

	list_for_each_entry(name, &listing.names, node) {
		int result;

		inode_lock_nested(d_inode(dir), I_MUTEX_PARENT);
		result = aet_adopt(watch, dir, name->text, missed_some);
		inode_unlock(d_inode(dir));
		if (result && result != -ENOENT)
			err = result;
	}
	/* Only now, so that a monitor group that is moved meanwhile finds its new parent. */
	list_for_each_entry_safe(name, next, &listing.names, node) {
		struct dentry *control = IS_ROOT(dir) ? aet_lookup(dir, name->text) : NULL;

		if (!IS_ERR_OR_NULL(control)) {
			err = adopt_children(watch, control, missed_some) ?: err;
			dput(control);
		} else if (control && control != ERR_PTR(-ENOENT)) {
			err = PTR_ERR(control);
		}
		kfree(name);
	}
	return err;
}

static int adopt_children(struct aet_watch *watch, struct dentry *control, bool missed_some)
{
	struct dentry *children = aet_lookup(control, "mon_groups");
	int err;

	if (IS_ERR(children))
		return children == ERR_PTR(-ENOENT) ? 0 : PTR_ERR(children);
	err = adopt_directory(watch, children, missed_some);
	dput(children);
	return err;
}

/* Adopt every group. The caller holds no lock of resctrl's or of the books. */
int aet_adopt_all(struct aet_watch *watch, bool missed_some)
{
	int err = adopt_directory(watch, watch->root.dentry, missed_some);

	return adopt_children(watch, watch->root.dentry, missed_some) ?: err;
}
