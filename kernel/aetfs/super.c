// SPDX-License-Identifier: GPL-2.0-only
/* The superblock, and the memory of its inodes. */
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/statfs.h>

#include "aetfs/aetfs.h"

static struct kmem_cache *inode_cache;

static struct inode *aetfs_alloc_inode(struct super_block *sb)
{
	struct aetfs_inode *ours = alloc_inode_sb(sb, inode_cache, GFP_KERNEL);

	if (!ours)
		return NULL;
	ours->lower = NULL;
	return &ours->vfs;
}

static void aetfs_free_inode(struct inode *inode)
{
	kmem_cache_free(inode_cache, AETFS_I(inode));
}

/* An inode that no dentry uses would only pin resctrl's. */
static int aetfs_drop_inode(struct inode *inode)
{
	return 1;
}

static void aetfs_evict_inode(struct inode *inode)
{
	clear_inode(inode);
	dput(AETFS_I(inode)->lower);
}

/* With resctrl's magic number, which is how some tools recognize it. */
static int aetfs_statfs(struct dentry *dentry, struct kstatfs *buf)
{
	return vfs_statfs(&AETFS_SB(dentry->d_sb)->watch->root, buf);
}

static int aetfs_show_options(struct seq_file *seq, struct dentry *root)
{
	const struct aetfs_options *options = &AETFS_SB(root->d_sb)->options;

	if (options->raw)
		seq_puts(seq, ",raw");
	if (options->mode != AETFS_DEFAULT_MODE)
		seq_printf(seq, ",mode=%04o", options->mode);
	if (!gid_eq(options->gid, GLOBAL_ROOT_GID))
		seq_printf(seq, ",gid=%u", from_kgid_munged(&init_user_ns, options->gid));
	return 0;
}

const struct super_operations aetfs_sops = {
	.alloc_inode = aetfs_alloc_inode,
	.free_inode = aetfs_free_inode,
	.drop_inode = aetfs_drop_inode,
	.evict_inode = aetfs_evict_inode,
	.statfs = aetfs_statfs,
	.show_options = aetfs_show_options,
};

int aetfs_fill_super(struct super_block *sb, struct fs_context *fc)
{
	struct aetfs_sb *info = AETFS_SB(sb);
	struct super_block *lower = info->watch->root.dentry->d_sb;
	struct inode *root;

	sb->s_op = &aetfs_sops;
	sb->s_xattr = aetfs_xattr_handlers;
	set_default_d_op(sb, &aetfs_dops);
	sb->s_magic = lower->s_magic;
	sb->s_blocksize = lower->s_blocksize;
	sb->s_blocksize_bits = lower->s_blocksize_bits;
	sb->s_maxbytes = lower->s_maxbytes;
	sb->s_time_gran = lower->s_time_gran;
	sb->s_stack_depth = lower->s_stack_depth + 1;
	sb->s_iflags |= SB_I_NOEXEC | SB_I_NODEV;
	sb->s_flags |= SB_NOATIME;

	root = aetfs_iget(sb, info->watch->root.dentry, AETFS_ROOT, 0);
	if (IS_ERR(root))
		return PTR_ERR(root);
	sb->s_root = d_make_root(root);
	return sb->s_root ? 0 : -ENOMEM;
}

static void construct_inode(void *object)
{
	struct aetfs_inode *ours = object;

	inode_init_once(&ours->vfs);
}

int aetfs_create_inode_cache(void)
{
	inode_cache = kmem_cache_create("aetfs_inode", sizeof(struct aetfs_inode), 0,
					SLAB_RECLAIM_ACCOUNT | SLAB_ACCOUNT, construct_inode);
	return inode_cache ? 0 : -ENOMEM;
}

void aetfs_destroy_inode_cache(void)
{
	/* The VFS calls aetfs_free_inode() after a grace period. */
	rcu_barrier();
	kmem_cache_destroy(inode_cache);
}
