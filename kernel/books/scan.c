// SPDX-License-Identifier: GPL-2.0-only
/* Walking resctrl for the groups that no event has brought into the books. */
#include <linux/file.h>
#include <linux/slab.h>

#include "books/watch.h"

struct name {
	struct list_head node;
	char text[];
};

struct names {
	struct dir_context context;
	struct list_head list;
	int err;
};

static compat_filldir_t collect(struct dir_context *context, const char *text, int length,
				loff_t position, u64 ino, unsigned int type)
{
	struct names *found = container_of(context, struct names, context);
	struct name *name;

	if (type != DT_DIR || (length <= 2 && !memcmp(text, "..", length)))
		return compat_go_on(true);
	name = kzalloc(struct_size(name, text, length + 1), GFP_KERNEL);
	if (!name) {
		found->err = -ENOMEM;
		return compat_go_on(false);
	}
	memcpy(name->text, text, length);
	list_add_tail(&name->node, &found->list);
	return compat_go_on(true);
}

/* Fill @found with the names of @dir's subdirectories. */
static int list_directories(struct aet_watch *watch, struct dentry *dir, struct names *found)
{
	struct path path = { .mnt = watch->root.mnt, .dentry = dir };
	struct file *file = compat_open_unwatched(&path, O_RDONLY | O_DIRECTORY);
	int err;

	found->context.actor = collect;
	INIT_LIST_HEAD(&found->list);
	if (IS_ERR(file))
		return PTR_ERR(file);
	/* kernfs goes on until the actor refuses an entry. */
	err = iterate_dir(file, &found->context);
	__fput_sync(file);
	return err == -ENOENT ? 0 : err ?: found->err;
}

static void free_names(struct names *found)
{
	struct name *name, *next;

	list_for_each_entry_safe(name, next, &found->list, node)
		kfree(name);
}

static int adopt(struct aet_watch *watch, struct dentry *dir, const char *name, unsigned int flags)
{
	int err;

	inode_lock_nested(d_inode(dir), I_MUTEX_PARENT);
	err = aet_adopt(watch, dir, name, flags);
	inode_unlock(d_inode(dir));
	return err == -ENOENT ? 0 : err;
}

/* Adopt @dir's subdirectories, and leave their names in @found. Go on after an error. */
static int adopt_each(struct aet_watch *watch, struct dentry *dir, struct names *found,
		      unsigned int flags)
{
	int err = list_directories(watch, dir, found);
	struct name *name;

	list_for_each_entry(name, &found->list, node)
		err = adopt(watch, dir, name->text, flags) ?: err;
	return err;
}

static int adopt_children(struct aet_watch *watch, struct dentry *control, unsigned int flags)
{
	struct dentry *children = aet_lookup(control, "mon_groups");
	struct names found = {};
	int err;

	if (IS_ERR(children))
		return children == ERR_PTR(-ENOENT) ? 0 : PTR_ERR(children);
	err = adopt_each(watch, children, &found, flags);
	free_names(&found);
	dput(children);
	return err;
}

/* The probe tells a control group's RMID from its monitor groups' by knowing theirs. */
static int adopt_family(struct aet_watch *watch, const char *name, unsigned int flags)
{
	struct dentry *control = aet_lookup(watch->root.dentry, name);
	int err;

	if (IS_ERR(control))
		return control == ERR_PTR(-ENOENT) ? 0 : PTR_ERR(control);
	err = adopt_children(watch, control, flags);
	dput(control);
	/* A child that cannot be measured must not cost the parent its count. */
	return adopt(watch, watch->root.dentry, name, flags) ?: err;
}

/* Adopt every group. For a kernel worker that holds no lock of resctrl's. */
int aet_scan(struct aet_watch *watch, unsigned int flags)
{
	struct names found = {};
	struct name *name;
	int err;

	/* All control groups first, so that a monitor group that is moved finds its new parent. */
	err = adopt_each(watch, watch->root.dentry, &found, flags | AET_ADOPT_NO_PROBE);
	list_for_each_entry(name, &found.list, node)
		err = adopt_family(watch, name->text, flags) ?: err;
	free_names(&found);
	return adopt_children(watch, watch->root.dentry, flags) ?: err;
}
