// SPDX-License-Identifier: GPL-2.0-only
/* Run a command in a cgroup, which it enters in one of the two ways that there are. */
#include <err.h>
#include <fcntl.h>
#include <linux/sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void join(int cgroup)
{
	int procs = openat(cgroup, "cgroup.procs", O_WRONLY);

	if (procs < 0 || write(procs, "0", 1) != 1 || close(procs))
		err(1, "cgroup.procs");
}

int main(int argc, char **argv)
{
	struct clone_args how = { .flags = CLONE_INTO_CGROUP, .exit_signal = SIGCHLD };
	int cgroup = argc > 3 ? open(argv[2], O_DIRECTORY | O_CLOEXEC) : -1, status;

	if (cgroup < 0)
		errx(2, "usage: enter write|clone CGROUP COMMAND... | enter flood CGROUP OTHER");
	for (int other = open(argv[3], O_DIRECTORY); !strcmp(argv[1], "flood"); join(other))
		join(cgroup);
	how.cgroup = cgroup;
	if (!strcmp(argv[1], "write"))
		join(cgroup);
	else if (syscall(SYS_clone3, &how, sizeof(how)))
		return wait(&status) < 0 ? 1 : WEXITSTATUS(status);
	execvp(argv[3], argv + 3);
	err(127, "%s", argv[3]);
}
