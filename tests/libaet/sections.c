// SPDX-License-Identifier: GPL-2.0-only
/*
 * Drive libaet's sections from the command line. Each word is a step:
 *
 *   +NAME, ++NAME   begin a section of the thread, or of the process
 *   -NAME           end it, and print "NAME joules cpu-seconds runs flags"
 *   =NAME           print its total in the same way
 *   NUMBER          use that many milliseconds of CPU time
 *   @LABEL          print the label and this thread's group
 *   !COMMAND        run a line in the shell
 *   { ... }         run those steps in a new thread
 *   [ ... ]         run them in a child process, and wait for it
 *   join, cancel    wait for the threads, or cancel them first
 *   meet            wait until two threads are here
 *   pause, exit, kill   sleep for ever; end the thread; send the process SIGKILL
 *
 * A failure prints "error" with its number and text, and the steps go on.
 */
#include <aet.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static struct aet *aet;
static pthread_barrier_t meeting;

static bool succeeds(int result)
{
	if (result < 0)
		printf("error %d %s\n", -result, aet_error());
	return result >= 0;
}

static void report(int (*get)(struct aet *, const char *, struct aet_result *), const char *name)
{
	struct aet_result result = { .size = sizeof(result) };

	if (succeeds(get(aet, name, &result)))
		printf("%s %.6f %.6f %llu %s\n", name, result.joules, result.cpu_seconds,
		       result.runs, aet_flag_name(result.flags & -result.flags) ?: "-");
}

static double thread_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void act(const char *step)
{
	char path[AET_PATH_SIZE];

	if (*step == '+')
		succeeds(step[1] == '+' ? aet_begin(aet, step + 2, AET_PROCESS) :
					  aet_begin(aet, step + 1, AET_THREAD));
	else if (*step == '-' || *step == '=')
		report(*step == '-' ? aet_end : aet_section_total, step + 1);
	else if (*step == '@' && succeeds(aet_group_of_task(0, path)))
		printf("%s %s\n", step + 1, path);
	else if (*step == '!' && system(step + 1))
		printf("error 0 %s\n", step);
	else if (!strcmp(step, "meet"))
		pthread_barrier_wait(&meeting);
	else if (!strcmp(step, "pause"))
		pause();
	else if (!strcmp(step, "exit"))
		pthread_exit(NULL);
	else if (!strcmp(step, "kill"))
		kill(getpid(), SIGKILL);
	for (double end = thread_ms() + atof(step); atof(step) > 0 && thread_ms() < end;)
		;
}

static char **end_of_block(char **step)
{
	for (int depth = 0;; step++) {
		depth += !!strchr("{[", **step) - !!strchr("}]", **step);
		if (!depth)
			return step;
	}
}

static void *run(void *steps)
{
	pthread_t threads[64];
	size_t count = 0;

	for (char **step = steps; *step && !strchr("}]", **step); step = end_of_block(step) + 1) {
		bool cancel = !strcmp(*step, "cancel");

		if (**step == '{' && pthread_create(&threads[count++], NULL, run, step + 1))
			abort();
		if (**step == '[' && !fork()) {
			run(step + 1);
			aet_close(aet);
			_exit(0);
		}
		if (**step == '[')
			wait(NULL);
		for (; count && (cancel || !strcmp(*step, "join")); count--) {
			if (cancel)
				pthread_cancel(threads[count - 1]);
			pthread_join(threads[count - 1], NULL);
		}
		act(*step);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	setlinebuf(stdout);
	pthread_barrier_init(&meeting, NULL, 2);
	if (argc < 2 || !succeeds(aet_open(NULL, &aet)))
		return 1;
	run(argv + 1);
	aet_close(aet);
	return 0;
}
