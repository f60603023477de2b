// SPDX-License-Identifier: GPL-2.0-only
/*
 * Do one thing again and again, failing its first allocation, then its second,
 * and so on, until it makes fewer than that. Each try must either work whole, or
 * fail and leave nothing. Then the same for what kernel workers allocate for it.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "files.h"

#define ENERGY "/mon_data/mon_PERF_PKG_00/core_energy"

static const char *group;

static void expect_absent(const char *path)
{
	if (!access(path, F_OK))
		errx(1, "%s was left behind", path);
}

static void expect_count(const char *dir)
{
	for (int tries = 0; *must_read(path_of("%s" ENERGY, dir)) == 'U'; tries++) {
		/* A probe that failed is made good by a rescan. */
		if (tries == 100)
			errx(1, "%s is not measured", dir);
		usleep(100000);
	}
}

static int load(void)
{
	static int module;

	module = module ?: open("/root/intel-aet.ko", O_RDONLY);
	return syscall(SYS_finit_module, module, "disable=perf", 0);
}

static void after_load(bool worked)
{
	if (worked) {
		expect_count("/sys/kernel/intel_aet/rmids/3");
		must_read("/sys/bus/event_source/devices/intel_aet/events/activity.scale");
		if (syscall(SYS_delete_module, "intel_aet", 0))
			err(1, "rmmod");
	}
	expect_absent("/sys/kernel/intel_aet");
	expect_absent("/sys/bus/event_source/devices/intel_aet");
	if (strstr(must_read("/proc/filesystems"), "aetfs"))
		errx(1, "aetfs is still registered");
}

static int mount_aetfs(void)
{
	return mount(LOWER, RESCTRL, "aetfs", 0, "");
}

static void after_mount(bool worked)
{
	if (worked) {
		expect_count(RESCTRL "/A/mon_groups/x");
		if (umount(RESCTRL))
			err(1, "umount");
	}
	if (strcmp(must_read("/sys/module/intel_aet/refcnt"), "0\n"))
		errx(1, "the module is still held");
}

static int make(void)
{
	return mkdir(group, 0755);
}

static void after_mkdir(bool worked)
{
	if (worked) {
		expect_count(group);
		if (rmdir(group))
			err(1, "rmdir");
	}
	expect_absent(group);
}

static int read_snapshot(void)
{
	return try_read(RESCTRL SNAPSHOT) && try_read(RESCTRL ENERGY) ? 0 : -1;
}

static void after_read(bool worked)
{
	(void)worked;
	must_read(RESCTRL SNAPSHOT);
	must_write("/proc/sys/vm/drop_caches", "2");
}

/* The fail-nth files of this thread, or of all per-CPU kernel workers. */
struct victims {
	int controls[32];
	int count;
};

static void find_workers(struct victims *victims)
{
	glob_t tasks;

	if (glob("/proc/[0-9]*", 0, NULL, &tasks))
		errx(1, "no tasks");
	for (size_t i = 0; i < tasks.gl_pathc && victims->count < 32; i++) {
		const char *name = try_read(path_of("%s/comm", tasks.gl_pathv[i]));

		if (name && !strncmp(name, "kworker/0", 9))
			victims->controls[victims->count++] =
				open(path_of("%s/fail-nth", tasks.gl_pathv[i]), O_RDWR);
	}
	globfree(&tasks);
}

static void arm(struct victims *victims, bool workers, int n)
{
	victims->count = 0;
	if (workers)
		find_workers(victims);
	else
		victims->controls[victims->count++] = open("/proc/thread-self/fail-nth", O_RDWR);
	for (int i = 0; i < victims->count; i++) {
		if (dprintf(victims->controls[i], "%d", n) < 0)
			err(1, "fail-nth");
	}
}

/* Returns whether an allocation was failed. */
static bool disarm(struct victims *victims)
{
	bool failed = false;

	for (int i = 0; i < victims->count; i++) {
		int control = victims->controls[i];
		char left[16] = "";

		if (pread(control, left, sizeof(left) - 1, 0) < 0 || write(control, "0", 1) < 0)
			err(1, "fail-nth");
		failed |= !atoi(left);
		close(control);
	}
	return failed;
}

static void fail_each_in(bool workers, int (*action)(void), void (*after)(bool worked))
{
	int n = 1, errors = 0;

	for (;; n++) {
		struct victims victims;
		int result, error;
		bool failed;

		arm(&victims, workers, n);
		result = action();
		error = errno;
		failed = disarm(&victims);
		if (result && error == EBUSY) {
			/* resctrl is yet to release the RMIDs of earlier tries. */
			usleep(200000);
			n--;
			continue;
		}
		/* resctrl reports its own lack of memory as ENOSPC. */
		if (action == make && error == ENOSPC)
			error = ENOMEM;
		if (result && (!failed || error != ENOMEM))
			errx(1, "allocation %d: %s", n, strerror(error));
		errors += !!result;
		after(!result);
		if (!failed)
			break;
	}
	/* A worker cannot refuse a mkdir, which has happened already. */
	if (workers ? n == 1 : !errors)
		errx(1, "no allocation was failed");
	printf("# failed each of %d allocations%s, for %d errors\n", n - 1,
	       workers ? " in workers" : "", errors);
}

static void fail_each(int (*action)(void), void (*after)(bool worked))
{
	fail_each_in(false, action, after);
	if (action == make || action == mount_aetfs)
		fail_each_in(true, action, after);
}

int main(int argc, char **argv)
{
	group = argv[argc - 1];
	if (argc == 2 && !strcmp(argv[1], "load"))
		fail_each(load, after_load);
	else if (argc == 2 && !strcmp(argv[1], "mount"))
		fail_each(mount_aetfs, after_mount);
	else if (argc == 2 && !strcmp(argv[1], "read"))
		fail_each(read_snapshot, after_read);
	else if (argc == 3 && !strcmp(argv[1], "mkdir"))
		fail_each(make, after_mkdir);
	else
		errx(2, "usage: fail-each load|mount|read | fail-each mkdir PATH");
	return 0;
}
