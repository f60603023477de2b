// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each thread that we move gets a perf task clock. Its children inherit that just as
 * they inherit its RMID, so the clocks add up to the time that was spent in our groups,
 * even by tasks that we never saw. They miss the last moments of each task's exit.
 */
#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "coverage.h"
#include "lib/base/base.h"

#define POOR_PERCENT	95
/* cpu.stat lags by up to a timer tick. */
#define NOISE_NS	(10 * NSEC_PER_MSEC)
#define SPARE_CLOCKS	64
/* Descriptors that the clocks leave to the rest of the program. */
#define SPARE_FILES	32

static bool has_room_after(int fd)
{
	struct rlimit files;

	getrlimit(RLIMIT_NOFILE, &files);
	if ((rlim_t)fd + SPARE_FILES < files.rlim_cur)
		return true;
	files.rlim_cur = files.rlim_max;
	return (rlim_t)fd + SPARE_FILES < files.rlim_max && !setrlimit(RLIMIT_NOFILE, &files);
}

void coverage_arrival(struct coverage *coverage, pid_t tid)
{
	/* Excluding the kernel asks for less privilege, and this clock ignores it. */
	struct perf_event_attr clock = {
		.size = sizeof(clock), .type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK, .inherit = 1, .exclude_kernel = 1,
	};
	int fd;

	if (coverage->error)
		return;
	fd = syscall(SYS_perf_event_open, &clock, tid, -1, -1, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0) {
		coverage->error = errno == ESRCH ? 0 : errno;
		return;
	}
	*(int *)append(&coverage->clocks, &coverage->nr_clocks, sizeof(fd)) = fd;
	if (!has_room_after(fd))
		coverage->error = EMFILE;
}

struct cpu_times coverage_read(const struct coverage *coverage)
{
	struct cpu_times times = coverage->times;
	__u64 ns;

	for (size_t i = 0; i < coverage->nr_clocks; i++) {
		if (read(coverage->clocks[i], &ns, sizeof(ns)) == sizeof(ns))
			times.covered += ns;
	}
	return times;
}

static void close_clocks(struct coverage *coverage)
{
	coverage->times = coverage_read(coverage);
	while (coverage->nr_clocks)
		close(coverage->clocks[--coverage->nr_clocks]);
}

static void update_usage(struct coverage *coverage, const char *dir)
{
	char *text __free(malloc) = read_file("%s/cpu.stat", dir);
	const char *line = text ? strstr(text, "usage_usec ") : NULL;
	struct stat status;
	__u64 usage_ns;

	if (!line || stat(dir, &status))
		return;
	usage_ns = 1000 * strtoull(line + strlen("usage_usec "), NULL, 10);
	if (!coverage->cgroup)
		coverage->times.covered -= coverage_read(coverage).covered;
	else if (status.st_ino == coverage->cgroup)
		coverage->times.used += usage_ns - coverage->usage_ns;
	else	/* A service that restarts gets a new cgroup of the same name. */
		coverage->times.used += usage_ns;
	coverage->usage_ns = usage_ns;
	coverage->cgroup = status.st_ino;
}

void coverage_update(struct coverage *coverage, const char *dir, const struct tids *ours,
		     bool some_left)
{
	/* A clock cannot be taken from one heir, nor tell us that it has none left. */
	if (some_left || coverage->nr_clocks > 2 * ours->count + SPARE_CLOCKS) {
		close_clocks(coverage);
		for (size_t i = 0; i < ours->count; i++)
			coverage_arrival(coverage, ours->all[i]);
	}
	update_usage(coverage, dir);
}

void free_coverage(struct coverage *coverage)
{
	close_clocks(coverage);
	free(coverage->clocks);
}

double coverage_percent(struct cpu_times times)
{
	return times.used ? fmin(100, 100.0 * times.covered / times.used) : 100;
}

bool coverage_is_poor(struct cpu_times times)
{
	return coverage_percent(times) < POOR_PERCENT && times.used > times.covered + NOISE_NS;
}
