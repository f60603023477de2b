// SPDX-License-Identifier: GPL-2.0-only
/* The module's list of threads, and threads for it to list. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "aet_gauges.h"
#include "aet_threads.h"
#include "files.h"

static const char usage[] =
	"usage: threads COMMAND ARGUMENT...\n"
	"  list ROOM        a line of TID PID RMID FLAGS CGROUP CPU-NS for each thread\n"
	"  ask ROOM AFTER   one query, whose array is at address 0\n"
	"  gauge COUNT RMID ask for its total so many times at once, and print the last\n"
	"  sleep COUNT      be that many threads, and sleep\n"
	"  race PASSES      list while threads come and go, and check each pass\n"
	"  cost COUNT       be that many, and print the nanoseconds of a pass for each thread";

#define MAX_ROOM	256
#define STACK_SIZE	512

static int snapshot;

static int ask(struct aet_thread_query *query)
{
	int count = ioctl(snapshot, AET_IOC_THREADS, query);

	if (count < 0)
		err(1, "AET_IOC_THREADS");
	return count;
}

/* Returns how many threads @visit has counted. */
static int pass(int room, bool (*visit)(const struct aet_thread *thread))
{
	struct aet_thread threads[MAX_ROOM];
	struct aet_thread_query query = { (uintptr_t)threads, room, 0 };
	int count, total = 0;

	do {
		count = ask(&query);
		for (int i = 0; i < count; i++) {
			if (threads[i].tid <= query.after || threads[i].pid <= 0)
				errx(1, "thread %d of process %d follows %d", threads[i].tid,
				     threads[i].pid, query.after);
			query.after = threads[i].tid;
			total += visit(&threads[i]);
		}
	} while (count == room);
	return total;
}

static bool print(const struct aet_thread *thread)
{
	return printf("%d %d %u %u %llu %llu\n", thread->tid, thread->pid, thread->rmid,
		      thread->flags, thread->cgroup, thread->cpu_ns);
}

static bool is_any(const struct aet_thread *thread)
{
	return thread;
}

static bool is_our_first(const struct aet_thread *thread)
{
	return thread->tid == thread->pid && thread->pid == getpid();
}

static int sleep_on(void *unused)
{
	return syscall(SYS_pause, unused);
}

static void *end_at_once(void *unused)
{
	return unused;
}

static pthread_t start(void *(*work)(void *))
{
	pthread_t thread;

	errno = pthread_create(&thread, NULL, work, NULL);
	if (errno)
		err(1, "pthread_create");
	return thread;
}

static void *come_and_go(void *unused)
{
	for (;;)
		pthread_join(start(end_at_once), NULL);
	return unused;
}

static void race(int passes)
{
	for (int i = 0; i < 3; i++)
		start(come_and_go);
	while (passes--) {
		if (pass(7, is_our_first) != 1)
			errx(1, "a pass did not have this thread once");
	}
}

/* Not with pthreads, each of which would get a copy of the large buffers in files.c. */
static void multiply(int count)
{
	const int thread = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD;
	char *stacks = calloc(count, STACK_SIZE);

	while (--count) {
		if (!stacks || clone(sleep_on, stacks + count * STACK_SIZE, thread, NULL) < 0)
			err(1, "clone");
	}
}

static __u64 now(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000000000ULL + t.tv_nsec;
}

static void print_cost(int count)
{
	__u64 begun;
	int found;

	multiply(count);
	sleep(1);
	begun = now();
	found = pass(MAX_ROOM, is_any);
	if (found < count)
		errx(1, "only %d threads are listed", found);
	printf("%llu 0\n", (now() - begun) / found);
}

static void gauge(unsigned int count, unsigned int rmid)
{
	struct aet_gauges gauges = { .count = count };

	for (int i = 0; i < AET_MAX_GAUGES; i++)
		gauges.rmids[i] = rmid;
	if (ioctl(snapshot, AET_IOC_GAUGES, &gauges))
		err(1, "AET_IOC_GAUGES");
	printf("%llu\n", gauges.totals[count - 1]);
}

int main(int argc, char **argv)
{
	const char *command = argc > 2 ? argv[1] : "";
	int number = argc > 2 ? atoi(argv[2]) : 0;

	if (!strcmp(command, "sleep")) {
		multiply(number);
		return pause();
	}
	snapshot = open(RESCTRL SNAPSHOT, O_RDONLY);
	if (snapshot < 0)
		err(1, RESCTRL SNAPSHOT);
	if (!strcmp(command, "list") && number <= MAX_ROOM)
		pass(number, print);
	else if (!strcmp(command, "ask") && argc == 4)
		printf("%d\n", ask(&(struct aet_thread_query){ 0, number, atoi(argv[3]) }));
	else if (!strcmp(command, "gauge") && argc == 4 && number > 0)
		gauge(number, atoi(argv[3]));
	else if (!strcmp(command, "race"))
		race(number);
	else if (!strcmp(command, "cost"))
		print_cost(number);
	else
		errx(2, "%s", usage);
	return 0;
}
