// SPDX-License-Identifier: GPL-2.0-only
/* Keep moving every task that one group lists into another, as isolation scripts do. */
#include <err.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "files.h"

int main(int argc, char **argv)
{
	int to;

	if (argc != 3)
		errx(2, "usage: herd FROM-GROUP TO-GROUP");
	to = open(path_of("%s/tasks", argv[2]), O_WRONLY);
	for (;;) {
		char *tasks = must_read(path_of("%s/tasks", argv[1]));

		/* A task may have ended meanwhile. */
		for (char *pid = strtok(tasks, "\n"); pid; pid = strtok(NULL, "\n")) {
			if (write(to, pid, strlen(pid)) < 0 && access(argv[2], F_OK))
				err(1, "%s", argv[2]);
		}
	}
}
