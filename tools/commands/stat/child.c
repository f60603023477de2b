// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "cli/error.h"
#include "signals.h"

static bool adopting;

void child_adopt_orphans(bool adopt)
{
	if (adopt != adopting && prctl(PR_SET_CHILD_SUBREAPER, adopt))
		die("cannot adopt what a command leaves running: %m; leave out --wait");
	adopting = adopt;
}

static double seconds(struct timeval time)
{
	return time.tv_sec + time.tv_usec / 1e6;
}

/* Returns whether one had ended. */
static bool reap(struct child *child, const struct aet_custody *borrowed)
{
	siginfo_t info = {};
	struct rusage usage;
	int status;

	if (adopting)
		child->has_orphans = !waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT);
	else if (child->pid)
		waitid(P_PID, child->pid, &info, WEXITED | WNOHANG | WNOWAIT);
	if (!info.si_pid)
		return false;
	/* Until it is reaped, it still shows its group. */
	child->strayed |= borrowed && !aet_custody_counts(borrowed, info.si_pid);
	wait4(info.si_pid, &status, 0, &usage);
	child->user += seconds(usage.ru_utime);
	child->system += seconds(usage.ru_stime);
	child->sleeps += usage.ru_nvcsw;
	if (info.si_pid == child->pid) {
		child->pid = 0;
		child->killed = WIFSIGNALED(status);
		child->status = child->killed ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
	}
	return true;
}

void child_attend(struct child *child, const struct aet_custody *borrowed)
{
	signals_handle(child->pid);
	while (reap(child, borrowed))
		;
}

/* Returns only on failure, with the status to exit with. */
static unsigned char join_and_exec(char *const *argv, struct start start)
{
	int error, input = start.input ? open(start.input, O_RDONLY) : STDIN_FILENO;

	if (input < 0 || (input && (dup2(input, STDIN_FILENO) < 0 || close(input)))) {
		warning("cannot read %s: %m; check --input", start.input);
		return EXIT_AET_FAILED;
	}
	if (start.group && aet_group_join(start.aet, start.group, 0)) {
		print_failure();
		return EXIT_AET_FAILED;
	}
	signals_restore();
	execvp(argv[0], argv);
	error = errno;
	warning("cannot run '%s': %m; check %s", argv[0],
		error == ENOENT ? "its name and PATH" : "that it is a program");
	return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

void child_start(struct child *child, char *const *argv, struct start start)
{
	unsigned char status;
	int verdict[2];

	/* The pipe tells our failures from a command that exits with the same status. */
	*child = (struct child){ .pid = pipe2(verdict, O_CLOEXEC) ? -1 : fork() };
	if (child->pid < 0)
		die("cannot start a process: %m; check the limits that 'ulimit -a' shows");
	if (!child->pid) {
		status = join_and_exec(argv, start);
		_exit(write(verdict[1], &status, 1) == 1 ? status : EXIT_AET_FAILED);
	}
	close(verdict[1]);
	if (read(verdict[0], &status, 1) == 1) {
		waitpid(child->pid, NULL, 0);
		exit(status);
	}
	close(verdict[0]);
}
