/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * aetfs: resctrl, passed through with the caller's own credentials, plus
 * mon_data/mon_PERF_PKG_YY/ in each group and info/PERF_PKG_MON/. "Lower" is
 * resctrl's side. Nothing here keeps the books: books/ does.
 */
#ifndef _AETFS_H
#define _AETFS_H

#include <linux/uio.h>

#include "books/watch.h"

/* What an inode is follows from its place in the tree, since a group may have any name. */
enum aetfs_role {
	AETFS_OTHER,
	AETFS_ROOT,
	AETFS_CONTROL,
	AETFS_MON_GROUPS,
	AETFS_MONITOR,
	AETFS_MON_DATA,
	AETFS_INFO,
	/* From here on they are added by us, and have no inode in resctrl. */
	AETFS_PACKAGE_DIR,
	AETFS_INFO_DIR,
	AETFS_COUNTER,
	AETFS_FEATURES,
	AETFS_NUM_RMIDS,
	AETFS_SNAPSHOT,
	AETFS_NO_CACHE,
};

/* Fine-grained energy is a side channel (CVE-2020-8694). */
#define AETFS_DEFAULT_MODE 0440

struct aetfs_options {
	bool raw;
	umode_t mode;
	kgid_t gid;
};

/**
 * struct aetfs_sb - a mount's own data. None of it changes while mounted.
 * @options: as given
 * @watch: has the books, and the mount through which we reach resctrl
 * @kept: the system's own mount of resctrl, if we keep it from being unmounted
 * @kernel_cred: for opening resctrl's files; see aetfs_open()
 */
struct aetfs_sb {
	struct aetfs_options options;
	struct aet_watch *watch;
	struct vfsmount *kept;
	const struct cred *kernel_cred;
};

/**
 * struct aetfs_inode - constant once set up, and not for RCU walks
 * @vfs: the VFS's part
 * @role: what it is
 * @lower: resctrl's dentry; for an added inode, that of the nearest directory above
 * @group_ino: in and under a mon_data, the inode number of its group
 * @package: in and under a package's directory, its index in the machine
 * @event: a counter's event id
 */
struct aetfs_inode {
	struct inode vfs;
	enum aetfs_role role;
	struct dentry *lower;
	unsigned long group_ino;
	u8 package, event;
};

/* A name that we add to a directory. */
struct aetfs_entry {
	const char *name;
	enum aetfs_role role;
	unsigned long ino;
	u8 package, event;
};

static inline struct aetfs_inode *AETFS_I(const struct inode *inode)
{
	return container_of(inode, struct aetfs_inode, vfs);
}

static inline struct aetfs_sb *AETFS_SB(const struct super_block *sb)
{
	return sb->s_fs_info;
}

static inline struct aet_books *aetfs_books(const struct inode *inode)
{
	return AETFS_SB(inode->i_sb)->watch->books;
}

static inline struct path aetfs_lower_path(const struct inode *inode)
{
	return (struct path){
		.mnt = AETFS_SB(inode->i_sb)->watch->root.mnt,
		.dentry = AETFS_I(inode)->lower,
	};
}

static inline bool aetfs_is_added(const struct inode *inode)
{
	return AETFS_I(inode)->role >= AETFS_PACKAGE_DIR;
}

static inline bool aetfs_entry_is_dir(const struct aetfs_entry *entry)
{
	return entry->role < AETFS_COUNTER;
}

static inline ssize_t aetfs_copy_text(struct kiocb *iocb, struct iov_iter *to, const char *text,
				      size_t length)
{
	size_t copied;

	if (iocb->ki_pos >= length || !iov_iter_count(to))
		return 0;
	copied = copy_to_iter(text + iocb->ki_pos, length - iocb->ki_pos, to);
	iocb->ki_pos += copied;
	return copied ?: -EFAULT;
}

/* super.c */
extern const struct super_operations aetfs_sops;
int aetfs_fill_super(struct super_block *sb, struct fs_context *fc);
int aetfs_create_inode_cache(void);
void aetfs_destroy_inode_cache(void);

/* added.c */
int aetfs_added_next(const struct inode *dir, unsigned int slot, struct aetfs_entry *entry);
bool aetfs_added_find(const struct inode *dir, const char *name, size_t length,
		      struct aetfs_entry *entry);
struct inode *aetfs_added_inode(struct inode *dir, const struct aetfs_entry *entry);

/* inode.c */
struct inode *aetfs_iget(struct super_block *sb, struct dentry *lower, enum aetfs_role role,
			 unsigned long group_ino);
int aetfs_permission(struct mnt_idmap *idmap, struct inode *inode, int mask);
int aetfs_getattr(struct mnt_idmap *idmap, const struct path *path, struct kstat *stat, u32 mask,
		  unsigned int flags);
int aetfs_setattr(struct mnt_idmap *idmap, struct dentry *dentry, struct iattr *attr);
extern const struct inode_operations aetfs_added_file_iops;

/* namei.c */
extern const struct dentry_operations aetfs_dops;
extern const struct inode_operations aetfs_dir_iops, aetfs_added_dir_iops;

/* file.c */
int aetfs_open(struct inode *inode, struct file *file);
int aetfs_release(struct inode *inode, struct file *file);
extern const struct file_operations aetfs_file_fops;

/* locks.c */
int aetfs_lock(struct file *file, int command, struct file_lock *lock);
int aetfs_flush(struct file *file, fl_owner_t owner);
void aetfs_remove_stray_locks(struct file *lower);

/* xattr.c */
ssize_t aetfs_listxattr(struct dentry *dentry, char *list, size_t size);
extern const struct xattr_handler *aetfs_xattr_handlers[];

/* dir.c */
extern const struct file_operations aetfs_dir_fops, aetfs_added_dir_fops;

/* counter.c, info.c */
extern const struct file_operations aetfs_counter_fops, aetfs_info_fops;

#endif
