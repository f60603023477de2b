// SPDX-License-Identifier: GPL-2.0-only
/* Run a shell command while a flock is held on a file. */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "usage: hold-lock FILE COMMAND");
	if (flock(open(argv[1], O_RDONLY | O_CLOEXEC), LOCK_EX))
		err(2, "%s", argv[1]);
	return !!system(argv[2]);
}
