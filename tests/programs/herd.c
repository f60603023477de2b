// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keep moving every task that one group lists into another, as isolation scripts do, but as
 * soon after it is listed as a program can.
 */
#include <err.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "files.h"

int main(int argc, char **argv)
{
	static char tasks[1 << 16];
	ssize_t length;
	int from, to;

	if (argc != 3)
		errx(2, "usage: herd FROM-GROUP TO-GROUP");
	from = open(path_of("%s/tasks", argv[1]), O_RDONLY);
	to = open(path_of("%s/tasks", argv[2]), O_WRONLY);
	while ((length = pread(from, tasks, sizeof(tasks) - 1, 0)) >= 0) {
		tasks[length] = '\0';
		/* A task may have ended meanwhile. */
		for (char *pid = strtok(tasks, "\n"); pid; pid = strtok(NULL, "\n")) {
			if (write(to, pid, strlen(pid)) < 0 && access(argv[2], F_OK))
				err(1, "%s", argv[2]);
		}
	}
	err(1, "%s", argv[1]);
}
