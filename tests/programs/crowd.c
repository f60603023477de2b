// SPDX-License-Identifier: GPL-2.0-only
/* Many workloads, of which a few are at work at a time. */
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "burn.h"
#include "files.h"

static const char usage[] =
	"usage: crowd dwell LIST FIFO\n"
	"       crowd pass DIR A-SECOND\n"
	"dwell starts a process for each line 'CGROUP CPU THREADS UID' of LIST. It takes\n"
	"turns from FIFO, as 'COUNT BURST PERIOD STEP': COUNT of them, chosen anew, work for\n"
	"BURST microseconds in each PERIOD, which is STEP longer for each next one.\n"
	"pass keeps starting scopes in DIR, each of which works for a millisecond.";

#define MAX_WORKERS 4096

static struct worker {
	sem_t wake;
	atomic_long burst, period;	/* 0 while it sleeps */
} *workers;

static pid_t fork_into(const char *cgroup)
{
	pid_t child = fork();
	int procs;

	if (child < 0)
		err(1, "fork");
	if (child)
		return child;
	procs = open(path_of("%s/cgroup.procs", cgroup), O_WRONLY);
	if (write(procs, "0", 1) != 1 || close(procs))
		err(1, "%s", cgroup);
	return 0;
}

static void *rest(void *unused)
{
	pause();
	return unused;
}

static void work(struct worker *worker, int cpu, int threads, sem_t *started)
{
	pthread_attr_t small;
	cpu_set_t cpus = {};
	pthread_t thread;

	CPU_SET(cpu, &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus))
		err(1, "CPU %d", cpu);
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 64 << 10);
	while (--threads > 0) {
		if (pthread_create(&thread, &small, rest, NULL))
			errx(1, "cannot make a thread");
	}
	sem_post(started);
	for (;;) {
		struct timespec end;

		while (!worker->burst) {
			sem_wait(&worker->wake);
			/* Or a turn would begin with all of them at work, whatever their load. */
			usleep(worker->period / 10 * (getpid() % 10));
		}
		clock_gettime(CLOCK_MONOTONIC, &end);
		end.tv_nsec += worker->period * 1000;
		end.tv_sec += end.tv_nsec / 1000000000;
		end.tv_nsec %= 1000000000;
		burn(worker->burst / 1e6);
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
	}
}

static int start_workers(const char *path)
{
	char *list = must_read(path), cgroup[PATH_MAX];
	sem_t *started = &workers[MAX_WORKERS].wake;
	int count = 0, cpu, threads, uid, length;

	sem_init(started, 1, 0);
	while (sscanf(list, "%4095s %d %d %d%n", cgroup, &cpu, &threads, &uid, &length) == 4) {
		if (count == MAX_WORKERS)
			errx(1, "more than %d workers", MAX_WORKERS);
		list += length;
		sem_init(&workers[count].wake, 1, 0);
		if (!fork_into(cgroup)) {
			if (setuid(uid))
				err(1, "setuid");
			work(&workers[count], cpu, threads, started);
		}
		sem_wait(started);
		count++;
	}
	return count;
}

static void dwell(const char *list, const char *fifo)
{
	long active, burst, period, step;
	FILE *turns;
	int count;

	workers = mmap(NULL, (MAX_WORKERS + 1) * sizeof(*workers), PROT_READ | PROT_WRITE,
		       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	count = start_workers(list);
	turns = fopen(fifo, "r");
	srand48(1);
	while (turns && fscanf(turns, "%ld %ld %ld %ld", &active, &burst, &period, &step) == 4) {
		for (int i = 0; i < count; i++)
			workers[i].burst = 0;
		for (active = active < count ? active : count; active > 0;) {
			struct worker *worker = &workers[lrand48() % count];

			if (worker->burst)
				continue;
			worker->period = period;
			worker->burst = burst;
			sem_post(&worker->wake);
			period += step;
			active--;
		}
	}
}

static void pass(const char *dir, int a_second)
{
	for (int number = 0;; number++, usleep(1000000 / a_second - 2000)) {
		char cgroup[PATH_MAX];

		snprintf(cgroup, sizeof(cgroup), "%s/short-%d.scope", dir, number);
		mkdir(cgroup, 0755);
		if (!fork_into(cgroup)) {
			burn(0.001);
			_exit(0);
		}
		wait(NULL);
		rmdir(cgroup);
	}
}

int main(int argc, char **argv)
{
	if (argc != 4)
		errx(2, "%s", usage);
	if (*argv[1] == 'd')
		dwell(argv[2], argv[3]);
	else
		pass(argv[2], atoi(argv[3]));
	return 0;
}
