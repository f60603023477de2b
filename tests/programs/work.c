// SPDX-License-Identifier: GPL-2.0-only
/* Use a known amount of CPU time, in threads and processes, and say how much it was. */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

static const char usage[] =
	"usage: work [-t THREADS] [-c CHILDREN] [-f FORKS] [-g FIFO] [-p CPU] [-v] MILLISECONDS\n"
	"Each thread of each process uses that much CPU time.\n"
	"  -t  threads in each process\n"
	"  -c  children that run beside the first process, and do as it does\n"
	"  -f  afterwards, this many short-lived children, four at a time\n"
	"  -g  each thread first waits until FIFO has a writer\n"
	"  -p  only that work is done on CPU; it ends on CPU 0\n"
	"  -v  print the seconds of CPU time used since then";

#define MAX_THREADS	64
#define AT_A_TIME	4

static double milliseconds;
static const char *gate, *pinned;

static double seconds_used(int who)
{
	struct rusage usage;

	getrusage(who, &usage);
	return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
	       (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void pass_gate(void)
{
	if (gate && open(gate, O_RDONLY) < 0)
		err(1, "%s", gate);
}

static void move_to(int cpu)
{
	cpu_set_t cpus = {};

	CPU_SET(cpu, &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus))
		err(1, "CPU %d", cpu);
}

static void *work(void *unused)
{
	pass_gate();
	if (pinned)
		move_to(atoi(pinned));
	burn(milliseconds / 1e3);
	if (pinned)
		move_to(0);
	return unused;
}

static void run_threads(int count)
{
	pthread_t threads[MAX_THREADS];

	for (int i = 1; i < count; i++) {
		if (pthread_create(&threads[i], NULL, work, NULL))
			errx(1, "cannot make a thread");
	}
	work(NULL);
	for (int i = 1; i < count; i++)
		pthread_join(threads[i], NULL);
}

static void spawn(int threads)
{
	pid_t child = fork();

	if (child < 0)
		err(1, "fork");
	if (child)
		return;
	run_threads(threads);
	_exit(0);
}

int main(int argc, char **argv)
{
	int threads = 1, children = 0, forks = 0, verbose = 0, option;
	double before;

	while ((option = getopt(argc, argv, "t:c:f:g:p:v")) != -1) {
		if (option == 't')
			threads = atoi(optarg);
		else if (option == 'c')
			children = atoi(optarg);
		else if (option == 'f')
			forks = atoi(optarg);
		else if (option == 'g')
			gate = optarg;
		else if (option == 'p')
			pinned = optarg;
		else if (option == 'v')
			verbose = 1;
		else
			errx(2, "%s", usage);
	}
	if (optind != argc - 1 || threads > MAX_THREADS)
		errx(2, "%s", usage);
	milliseconds = atof(argv[optind]);
	for (int i = 0; i < children; i++)
		spawn(threads);
	before = gate ? seconds_used(RUSAGE_SELF) : 0;
	run_threads(threads);
	for (int i = 0; i < forks; i++) {
		if (i >= AT_A_TIME)
			wait(NULL);
		spawn(1);
	}
	while (wait(NULL) > 0)
		;
	if (verbose)
		printf("%.6f\n",
		       seconds_used(RUSAGE_SELF) + seconds_used(RUSAGE_CHILDREN) - before);
	return 0;
}
