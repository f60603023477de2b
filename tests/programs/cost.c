// SPDX-License-Identifier: GPL-2.0-only
/*
 * What one piece of work costs. Under -icount a nanosecond is an instruction of
 * any vCPU, so this prints instructions and region reads, each for one repetition.
 */
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "aet_counts.h"
#include "device.h"
#include "files.h"

#define SPIN_LOOPS	100000000
#define READERS		32
#define PASSES		4
#define PASSING		RESCTRL "/mon_groups/passing"

static const char *path;
static int held, there[2], back[2];
static int churn;
static glob_t files;
static struct aet_choice choice;
static char buffer[1 << 20];

static __u64 instructions(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000000000ULL + t.tv_nsec;
}

static __u64 region_reads(void)
{
	__u64 sum = 0;

	for (__u64 **device = device_all(); *device; device++)
		sum += device_control(*device)[OOBMSM_READS];
	return sum;
}

/* As a careful collector would: one read for a counter, and to the end for the snapshot. */
static void read_file(const char *name)
{
	int fd = open(name, O_RDONLY);
	ssize_t got = read(fd, buffer, sizeof(buffer));

	if (got <= 0 || buffer[0] == 'U')
		errx(1, "%s has no count", name);
	while (got > 64)
		got = read(fd, buffer, sizeof(buffer));
	close(fd);
}

static void open_read_close(void)
{
	read_file(path);
}

static void read_chosen(void)
{
	int fd = open(path, O_RDONLY);

	if (ioctl(fd, AET_IOC_CHOOSE, &choice) || read(fd, buffer, sizeof(buffer)) <= 0)
		err(1, "%s", path);
	while (read(fd, buffer, sizeof(buffer)) > 0)
		;
	close(fd);
}

static void read_held(void)
{
	if (pread(held, buffer, 64, 0) <= 0)
		err(1, "pread");
}

static void read_all(void)
{
	for (size_t i = 0; i < files.gl_pathc; i++)
		read_file(files.gl_pathv[i]);
}

static void make_and_remove(void)
{
	if (mkdir(PASSING, 0755) || rmdir(PASSING))
		err(1, PASSING);
}

static void run_on(int cpu, int policy)
{
	struct sched_param priority = { sched_get_priority_min(policy) };
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu % sysconf(_SC_NPROCESSORS_ONLN), &set);
	if (sched_setaffinity(0, sizeof(set), &set) || sched_setscheduler(0, policy, &priority))
		err(1, "scheduling");
}

/* Over @cpus CPUs. Each makes @passes passes, or with a negative number, lives as long as we. */
static void start_readers(int cpus, int policy, int passes)
{
	for (int i = 0; i < READERS; i++) {
		if (fork())
			continue;
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		run_on(i % cpus, policy);
		while (passes--)
			read_chosen();
		exit(0);
	}
}

static void crowd(void)
{
	int status;

	start_readers(READERS, SCHED_OTHER, PASSES);
	for (int i = 0; i < churn; i++)
		make_and_remove();
	for (int i = 0; i < READERS; i++) {
		if (wait(&status) < 0 || status)
			errx(1, "a reader failed");
	}
}

/*
 * The slowest mkdir less the fastest, each from when it is due until it is done. It outranks the
 * readers on their one CPU, so it waits only while one holds a lock or cannot be preempted.
 */
static __u64 longest_delay(void)
{
	__u64 fastest = ~0ULL, slowest = 0;

	/* The first after CPUs have gone is dear, with or without readers. */
	make_and_remove();
	run_on(0, SCHED_FIFO);
	start_readers(1, SCHED_IDLE, -1);
	for (int i = 0; i < churn; i++) {
		__u64 due = instructions() + 10000000 + random() % 10000000;
		struct timespec until = { due / 1000000000, due % 1000000000 };

		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
		if (mkdir(PASSING, 0755))
			err(1, PASSING);
		due = instructions() - due;
		fastest = MIN(fastest, due);
		slowest = MAX(slowest, due);
		if (rmdir(PASSING))
			err(1, PASSING);
	}
	return slowest - fastest;
}

static void pass_byte(int to, int from)
{
	if (write(to, "", 1) != 1 || read(from, buffer, 1) != 1)
		exit(0);
}

static void switch_twice(void)
{
	pass_byte(there[1], back[0]);
}

/* The partner is in the group at @path, so that each switch changes the RMID. */
static void start_partner(void)
{
	if (pipe(there) || pipe(back))
		err(1, "pipe");
	if (fork())
		return;
	close(there[1]);
	must_write(path_of("%s/tasks", path), "0");
	if (read(there[0], buffer, 1) != 1)
		exit(0);
	for (;;)
		pass_byte(back[1], there[0]);
}

/* Two instructions a loop; whatever else this takes is the kernel's background work. */
static void spin(void)
{
	unsigned long loops = SPIN_LOOPS;

	asm volatile("1: dec %0; jnz 1b" : "+r" (loops));
}

/* The least of several batches, which leaves out those that a timer tick fell into. */
static void measure(void (*work)(void), int batches, int repetitions, __u64 less)
{
	__u64 least = ~0ULL, reads = 0;

	if (work != crowd)
		work();
	while (batches--) {
		__u64 reads_before = region_reads(), start = instructions(), took;

		for (int i = 0; i < repetitions; i++)
			work();
		took = instructions() - start;
		reads = region_reads() - reads_before;
		least = took < least ? took : least;
	}
	printf("%llu %llu\n", least / repetitions - less, reads / repetitions);
}

/* Give every counter about a month of a busy core's count. */
static void fill_counters(void)
{
	for (__u64 **device = device_all(); *device; device++) {
		__u64 *control = device_control(*device);
		int package = control[OOBMSM_PACKAGE];

		for (int n = 0; n < OOBMSM_KINDS * device_aggregators(package); n++) {
			int kind = n % OOBMSM_KINDS, aggregator = n / OOBMSM_KINDS;
			__u64 *word = device_counter(package, kind, aggregator, 0, 0);
			__u64 month = kind == OOBMSM_ENERGY ? 1ULL << 40 : 1ULL << 51;

			for (; word < device_status(package, kind, aggregator); word++)
				*word += month + random();
		}
	}
}

int main(int argc, char **argv)
{
	const char *work = argc > 1 ? argv[1] : "";

	path = argv[argc - 1];
	churn = argc > 2 ? atoi(argv[2]) : 0;
	if (!strcmp(work, "fill")) {
		fill_counters();
	} else if (!strcmp(work, "groups") && argc == 3) {
		for (int i = 1; i < atoi(argv[2]); i++)
			make_group(path_of(LOWER "/mon_groups/group%d", i));
	} else if (!strcmp(work, "file")) {
		measure(open_read_close, 5, 10, 0);
	} else if (!strcmp(work, "binary")) {
		measure(read_chosen, 5, 1, 0);
	} else if (!strcmp(work, "energy")) {
		choice = (struct aet_choice){ AET_CHOOSE_EVENTS, 1, .events = { "core_energy" } };
		measure(read_chosen, 5, 1, 0);
	} else if (!strcmp(work, "pread")) {
		held = open(path, O_RDONLY);
		measure(read_held, 5, 100, 0);
	} else if (!strcmp(work, "tree") && argc == 4) {
		glob(path_of("%s/{.,mon_groups/*}/mon_data/mon_PERF_PKG_*/%s", argv[2], argv[3]),
		     GLOB_BRACE, NULL, &files);
		measure(read_all, 1, 1, 0);
	} else if (!strcmp(work, "mkdir") && argc == 3) {
		measure(make_and_remove, 1, churn, 0);
	} else if (!strcmp(work, "crowd") && argc == 4) {
		measure(crowd, 1, 1, 0);
	} else if (!strcmp(work, "delay") && argc == 4) {
		printf("%llu 0\n", longest_delay());
	} else if (!strcmp(work, "switch")) {
		start_partner();
		measure(switch_twice, 20, 50, 0);
	} else if (!strcmp(work, "idle")) {
		measure(spin, 5, 1, 2 * SPIN_LOOPS);
	} else {
		errx(2, "usage: cost fill|idle | groups|mkdir COUNT | tree PATH EVENT | %s",
		     "crowd|delay COUNT PATH | file|binary|energy|pread|switch PATH");
	}
	return 0;
}
