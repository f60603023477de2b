// SPDX-License-Identifier: GPL-2.0-only
/*
 * Do everything at once, for a kernel that checks itself. Workers take any error
 * in their stride. The main process loads and mounts, lets them run, stops them
 * to compare the books with resctrl's tree, and unloads again under their feet.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "files.h"

#define SECOND_MOUNT	"/mnt/second"
#define ROUND_SECONDS	6

/* Shared by all processes. */
static struct {
	bool unloading;		/* take no new hold on the module */
	long successes[32];
} *shared;

static int pick(int limit)
{
	return random() % limit;
}

static const char *any_mount(void)
{
	static const char *const mounts[] = { RESCTRL, RESCTRL, LOWER, SECOND_MOUNT };

	return mounts[pick(COUNT_OF(mounts))];
}

static const char *any_control(const char *mount)
{
	return pick(4) ? path_of("%s/c%d", mount, pick(3)) : mount;
}

static const char *any_monitor(const char *mount)
{
	return path_of("%s/mon_groups/m%d", any_control(mount), pick(4));
}

static const char *any_group(void)
{
	return pick(2) ? any_control(any_mount()) : any_monitor(any_mount());
}

/* One random match of @pattern, or "". */
static const char *any_match(const char *pattern)
{
	const char *match = "";
	glob_t found;

	if (!glob(pattern, 0, NULL, &found))
		match = path_of("%s", found.gl_pathv[pick(found.gl_pathc)]);
	globfree(&found);
	return match;
}

/* Each of these does one thing, and says whether it worked. */

static bool read_counter(void)
{
	static int held = -1;
	char text[32];

	if (held >= 0 &&
	    (pread(held, text, sizeof(text), 0) < 0 || shared->unloading || !pick(20))) {
		close(held);
		held = -1;
	}
	if (held < 0 && !shared->unloading)
		held = open(path_of("%s/mon_data/mon_PERF_PKG_0%d/core_energy", any_group(),
				    pick(2)), O_RDONLY);
	return try_read(path_of("%s/mon_data/mon_PERF_PKG_0%d/activity", any_group(), pick(2)));
}

/* Within an epoch, a package's whole sum never falls. */
static bool read_snapshot(void)
{
	static __u64 epoch, last[2];
	char *text = try_read(RESCTRL SNAPSHOT);
	bool whole[2] = { true, true };
	__u64 now, sum[2] = {};
	struct row row;

	if (!text)
		return false;
	now = strtoull(strstr(text, "epoch\t") + 6, NULL, 16);
	while (next_row(&text, &row)) {
		sum[row.package] += row.counts[0];
		whole[row.package] &= row.available[0] || row.rmid < 0;
	}
	if (now != epoch)
		memset(last, 0, sizeof(last));
	epoch = now;
	for (int package = 0; package < 2; package++) {
		if (whole[package] && sum[package] < last[package])
			errx(1, "the sum fell from %llu to %llu", last[package], sum[package]);
		if (whole[package])
			last[package] = sum[package];
	}
	return true;
}

static bool read_sysfs(void)
{
	try_write("/sys/kernel/intel_aet/rescan", "1");
	try_read(any_match("/sys/kernel/intel_aet/regions/*/state"));
	return try_read(path_of("/sys/kernel/intel_aet/rmids/%d/mon_data/mon_PERF_PKG_0%d/c1_res",
				pick(48), pick(2)));
}

static bool read_perf(void)
{
	struct perf_event_attr attr = { .size = sizeof(attr), .config1 = pick(48) };
	char *type = try_read("/sys/bus/event_source/devices/intel_aet/type");
	__u64 count;
	bool worked;
	int fd;

	if (!type || shared->unloading)
		return false;
	attr.type = atoi(type);
	fd = syscall(SYS_perf_event_open, &attr, -1, pick(4), -1, 0);
	usleep(pick(200000));
	worked = read(fd, &count, sizeof(count)) > 0;
	close(fd);
	return worked;
}

static bool make(void)
{
	const char *group = any_group();

	if (mkdir(group, 0755))
		return false;
	try_write(path_of("%s/tasks", group), "0");
	return true;
}

/*
 * resctrl by itself deadlocks if a rename fails while its control group is being removed;
 * see troubleshooting.md. So those two alone never overlap.
 */
static int lock_renames(int how)
{
	int fd = open("/tmp", O_RDONLY);

	if (flock(fd, how))
		err(1, "flock");
	return fd;
}

static bool remove_or_rename(void)
{
	const char *mount = any_mount();
	bool worked;
	int lock;

	if (!pick(3))
		return !rmdir(any_monitor(mount));
	lock = lock_renames(LOCK_SH);
	worked = !rename(any_monitor(mount), any_monitor(mount));
	close(lock);
	return worked;
}

static int remove_entry(const char *path, const struct stat *st, int type, struct FTW *ftw)
{
	int lock = ftw->level ? -1 : lock_renames(LOCK_EX);
	bool removed = !remove(path);

	(void)st;
	(void)type;
	close(lock);
	return removed && !ftw->level;
}

static bool remove_recursively(void)
{
	return nftw(path_of("%s/c%d", any_mount(), pick(3)), remove_entry, 8,
		    FTW_DEPTH | FTW_PHYS) == 1;
}

static bool lock_and_chmod(void)
{
	int fd = open(any_group(), O_RDONLY);
	bool worked = !flock(fd, LOCK_EX | LOCK_NB) && !fchmod(fd, 0755);

	close(fd);
	return worked;
}

/* The last of these mounts can be the one that closes the books. */
static bool mount_again(void)
{
	if (shared->unloading || mount(LOWER, SECOND_MOUNT, "aetfs", 0, pick(2) ? "raw" : ""))
		return false;
	usleep(pick(500000));
	return !umount2(SECOND_MOUNT, MNT_DETACH);
}

static bool shrink_caches(void)
{
	return !try_write("/proc/sys/vm/drop_caches", "2");
}

static bool plug_cpu(void)
{
	return !try_write(path_of("/sys/devices/system/cpu/cpu%d/online", 1 + pick(3)),
			  pick(3) ? "1" : "0");
}

static bool plug_device(void)
{
	const char *device = any_match("/sys/bus/pci/devices/0000:00:0[12].0");
	bool worked;

	if (pick(2))
		try_write(path_of("%s/driver/unbind", device), strrchr(device, '/') ?
			  strrchr(device, '/') + 1 : "");
	worked = !try_write(path_of("%s/remove", device), "1");
	usleep(pick(200000));
	return !try_write("/sys/bus/pci/rescan", "1") && worked;
}

static struct worker {
	const char *name;
	bool (*act)(void);
	int pause_ms;
	pid_t pid;
} workers[] = {
	{ "read a counter", read_counter, 0, 0 },
	{ "read a counter", read_counter, 5, 0 },
	{ "read the snapshot", read_snapshot, 20, 0 },
	{ "read sysfs", read_sysfs, 50, 0 },
	{ "read perf", read_perf, 100, 0 },
	{ "mkdir", make, 5, 0 },
	{ "mkdir", make, 10, 0 },
	{ "rmdir or rename", remove_or_rename, 2, 0 },
	{ "rmdir or rename", remove_or_rename, 10, 0 },
	{ "rm -r", remove_recursively, 200, 0 },
	{ "flock and chmod", lock_and_chmod, 30, 0 },
	{ "mount", mount_again, 500, 0 },
	{ "drop caches", shrink_caches, 600, 0 },
	{ "CPU hotplug", plug_cpu, 1500, 0 },
	{ "PCI removal", plug_device, 3000, 0 },
};

#define WORKERS COUNT_OF(workers)

static void start_worker(struct worker *worker, long *successes, unsigned int seed)
{
	worker->pid = fork();
	if (worker->pid)
		return;
	srandom(seed);
	for (;;) {
		*successes += worker->act();
		usleep(pick(2000 * worker->pause_ms + 1));
	}
}

static void signal_workers(int signal)
{
	for (size_t i = 0; i < WORKERS; i++)
		kill(workers[i].pid, signal);
	for (size_t i = 0; i < WORKERS && signal != SIGCONT; i++) {
		int status;

		waitpid(workers[i].pid, &status, WUNTRACED);
		if (WIFEXITED(status) || (WIFSIGNALED(status) && WTERMSIG(status) != signal))
			errx(1, "worker '%s' died", workers[i].name);
	}
}

/* Whether the live rows are just the groups that resctrl has, each with an RMID of its own. */
static bool books_equal_tree(void)
{
	char *text = must_read(RESCTRL SNAPSHOT);
	bool equal = true, taken[1024] = {};
	size_t rows = 0;
	struct row row;
	glob_t tree;

	while (next_row(&text, &row)) {
		if (!row.id || row.removed || row.package)
			continue;
		rows++;
		equal &= !access(path_of(LOWER "%s/tasks", row.path), F_OK) && row.rmid >= 0 &&
			 !taken[row.rmid];
		taken[row.rmid < 0 ? 0 : row.rmid] = true;
	}
	glob(LOWER "/{.,c?}/{.,mon_groups/m?}/tasks", GLOB_BRACE, NULL, &tree);
	equal &= rows == tree.gl_pathc;
	globfree(&tree);
	return equal;
}

static void run_round(void)
{
	int module = open("/root/intel-aet.ko", O_RDONLY), tries = 0;

	if (syscall(SYS_finit_module, module, "", 0))
		err(1, "insmod");
	close(module);
	while (mount(LOWER, RESCTRL, "aetfs", 0, "")) {
		if (errno != ENXIO)
			err(1, "mount");
	}
	sleep(ROUND_SECONDS);

	signal_workers(SIGSTOP);
	/* A rescan may be pending. */
	while (!books_equal_tree()) {
		if (++tries == 50)
			errx(1, "the books differ from resctrl:\n%s", must_read(RESCTRL SNAPSHOT));
		usleep(200000);
	}
	signal_workers(SIGCONT);

	if (umount2(RESCTRL, MNT_DETACH))
		err(1, "umount");
	for (tries = 0; syscall(SYS_delete_module, "intel_aet", O_NONBLOCK); tries++) {
		if (errno != EAGAIN || tries == 6000)
			err(1, "rmmod");
		shared->unloading = tries > 10;
		usleep(10000);
	}
	shared->unloading = false;
}

static bool all_have_succeeded(void)
{
	for (size_t i = 0; i < WORKERS; i++) {
		if (!shared->successes[i])
			return false;
	}
	return true;
}

int main(int argc, char **argv)
{
	int rounds = 0;
	time_t end;

	if (argc != 3)
		errx(2, "usage: stress SECONDS SEED");
	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		      -1, 0);
	mkdir(SECOND_MOUNT, 0755);
	for (size_t i = 0; i < WORKERS; i++)
		start_worker(&workers[i], &shared->successes[i], atoi(argv[2]) * WORKERS + i);
	for (end = time(NULL) + atoi(argv[1]); time(NULL) < end; rounds++)
		run_round();
	/* On a slow host, a worker may not have had its turn yet. */
	for (end += atoi(argv[1]); time(NULL) < end && !all_have_succeeded(); rounds++)
		run_round();
	signal_workers(SIGKILL);

	printf("# %7d insmod, mount, umount and rmmod\n", rounds);
	for (size_t i = 0; i < WORKERS; i++)
		printf("# %7ld %s\n", shared->successes[i], workers[i].name);
	return !all_have_succeeded();
}
