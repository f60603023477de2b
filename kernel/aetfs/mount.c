// SPDX-License-Identifier: GPL-2.0-only
/* Mounting aetfs. Its source is the root of a resctrl mount; its target is there or anywhere. */
#include <linux/fs_context.h>
#include <linux/fs_parser.h>
#include <linux/magic.h>
#include <linux/module.h>
#include <linux/nsproxy.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "aetfs/aetfs.h"

enum { OPT_RAW, OPT_MODE, OPT_GID };

static const struct fs_parameter_spec aetfs_parameters[] = {
	fsparam_flag("raw", OPT_RAW),
	fsparam_u32oct("mode", OPT_MODE),
	fsparam_u32("gid", OPT_GID),
	{}
};

static struct aet_machine *machine;

/* mount(2) has no way to pass on a reason, and few mount commands show fsconfig(2)'s. */
static __printf(3, 4) int refuse(struct fs_context *fc, int err, const char *format, ...)
{
	struct va_format reason = { .fmt = format };
	va_list args;

	va_start(args, format);
	reason.va = &args;
	pr_err("cannot mount aetfs: %pV\n", &reason);
	if (fc->log.log)
		errorfc(fc, "%pV", &reason);
	va_end(args);
	return err;
}

static int shown_length(const char *source)
{
	return strnlen(source, 128);
}

/*
 * resctrl lives as long as we do, and cannot be mounted twice. So whoever unmounts
 * the system's own mount of it had better be refused than be left with none. Any
 * other mount may be detached with aetfs on it, and then must not be held by aetfs.
 */
static bool is_systems_own(const struct path *source)
{
	struct path place = *source;
	bool on_sysfs;

	path_get(&place);
	on_sysfs = follow_up(&place) && place.dentry->d_sb->s_magic == SYSFS_MAGIC;
	path_put(&place);
	return on_sysfs && current->nsproxy->mnt_ns == init_task.nsproxy->mnt_ns;
}

static int watch_resctrl(struct fs_context *fc, const struct path *source)
{
	struct aetfs_sb *info = fc->s_fs_info;
	const struct path *lower = source;
	struct vfsmount *kept = NULL;
	struct aet_watch *watch;

	/* A second mount can name resctrl's place even though the first covers it. */
	if (source->dentry->d_sb->s_op == &aetfs_sops && IS_ROOT(source->dentry)) {
		lower = &AETFS_SB(source->dentry->d_sb)->watch->root;
		kept = AETFS_SB(source->dentry->d_sb)->kept;
	} else if (is_systems_own(source)) {
		kept = source->mnt;
	}
	if (lower->dentry->d_sb->s_magic != RDTGROUP_SUPER_MAGIC || !IS_ROOT(lower->dentry))
		return refuse(fc, -EINVAL, "'%*pE' is not the root of a resctrl mount",
			      shown_length(fc->source), fc->source);
	if (__mnt_is_readonly(lower->mnt))
		return refuse(fc, -EROFS, "resctrl is read-only, so RMIDs cannot be learned");

	watch = aet_watch_get(machine, lower);
	if (watch == ERR_PTR(-ENOENT))
		return refuse(fc, -EOPNOTSUPP, "resctrl has no monitoring, so groups get no RMIDs");
	if (IS_ERR(watch))
		return PTR_ERR(watch);
	info->watch = watch;
	info->kept = mntget(kept);
	return 0;
}

static int aetfs_get_tree(struct fs_context *fc)
{
	struct path source;
	u32 num_rmids;
	int err;

	if (!aet_machine_served(machine))
		return refuse(fc, -ENXIO, "%s", READ_ONCE(machine->nr_regions) ?
			      "no region is served; see /sys/kernel/intel_aet/regions/*/state" :
			      "this machine has no Application Energy Telemetry");
	if (!fc->source)
		return refuse(fc, -EINVAL, "no source; give the path at which resctrl is mounted");
	err = kern_path(fc->source, LOOKUP_FOLLOW | LOOKUP_DIRECTORY, &source);
	if (err)
		return refuse(fc, err, "no directory '%*pE' (error %d)", shown_length(fc->source),
			      fc->source, err);
	err = watch_resctrl(fc, &source);
	path_put(&source);
	if (err)
		return err;

	num_rmids = READ_ONCE(machine->num_rmids);
	if (num_rmids < machine->config.cpu_rmids)
		pr_warn("the CPU has %u RMIDs, but some events count only %u; a group past those reads Unavailable\n",
			machine->config.cpu_rmids, num_rmids);
	return get_tree_nodev(fc, aetfs_fill_super);
}

static int aetfs_parse_param(struct fs_context *fc, struct fs_parameter *param)
{
	struct aetfs_options *options = &((struct aetfs_sb *)fc->s_fs_info)->options;
	struct fs_parse_result result;
	int option = fs_parse(fc, aetfs_parameters, param, &result);

	switch (option) {
	case OPT_RAW:
		options->raw = true;
		return 0;
	case OPT_MODE:
		if (result.uint_32 & ~0444)
			return refuse(fc, -EINVAL, "mode is %#o, expected only read bits (0444)",
				      result.uint_32);
		options->mode = result.uint_32;
		return 0;
	case OPT_GID:
		options->gid = make_kgid(current_user_ns(), result.uint_32);
		if (!gid_valid(options->gid))
			return refuse(fc, -EINVAL, "gid %u is not valid", result.uint_32);
		return 0;
	default:
		return option;
	}
}

/* Cached inodes have their modes already. */
static int aetfs_reconfigure(struct fs_context *fc)
{
	const struct aetfs_options *old = &AETFS_SB(fc->root->d_sb)->options;
	const struct aetfs_options *new = &((struct aetfs_sb *)fc->s_fs_info)->options;

	if (new->raw != old->raw || new->mode != old->mode || !gid_eq(new->gid, old->gid))
		return refuse(fc, -EINVAL, "remount cannot change options; make another mount");
	return 0;
}

static void free_info(struct aetfs_sb *info)
{
	if (!info)
		return;
	if (info->watch)
		aet_watch_put(info->watch);
	mntput(info->kept);
	put_cred(info->kernel_cred);
	kfree(info);
}

static void aetfs_free_context(struct fs_context *fc)
{
	free_info(fc->s_fs_info);
}

static const struct fs_context_operations aetfs_context_ops = {
	.parse_param = aetfs_parse_param,
	.get_tree = aetfs_get_tree,
	.reconfigure = aetfs_reconfigure,
	.free = aetfs_free_context,
};

static int aetfs_init_context(struct fs_context *fc)
{
	struct aetfs_sb *info;

	/* The VFS asks only after the options, whose refusals would let anyone fill the log. */
	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	info = kzalloc(sizeof(*info), GFP_KERNEL);
	if (!info)
		return -ENOMEM;
	if (fc->purpose == FS_CONTEXT_FOR_RECONFIGURE)
		info->options = AETFS_SB(fc->root->d_sb)->options;
	else
		info->options.mode = AETFS_DEFAULT_MODE;
	info->kernel_cred = get_task_cred(&init_task);
	fc->s_fs_info = info;
	fc->ops = &aetfs_context_ops;
	return 0;
}

static void aetfs_kill_sb(struct super_block *sb)
{
	struct aetfs_sb *info = AETFS_SB(sb);

	kill_anon_super(sb);
	free_info(info);
}

/*
 * Without FS_USERNS_MOUNT: whoever mounts it chooses who may read energy. A fanotify
 * listener that vetted our opens would wait for itself in resctrl's, so it gets only those.
 */
static struct file_system_type aetfs_type = {
	.owner = THIS_MODULE,
	.name = "aetfs",
	.fs_flags = FS_DISALLOW_NOTIFY_PERM,
	.init_fs_context = aetfs_init_context,
	.parameters = aetfs_parameters,
	.kill_sb = aetfs_kill_sb,
};
MODULE_ALIAS_FS("aetfs");

int aetfs_init(struct aet_machine *the_machine)
{
	int err = aetfs_create_inode_cache();

	if (err)
		return err;
	machine = the_machine;
	err = register_filesystem(&aetfs_type);
	if (err)
		aetfs_destroy_inode_cache();
	return err;
}

/* Nothing is mounted: each mount holds the module. */
void aetfs_exit(void)
{
	unregister_filesystem(&aetfs_type);
	aetfs_destroy_inode_cache();
}
