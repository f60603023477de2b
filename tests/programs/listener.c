// SPDX-License-Identifier: GPL-2.0-only
/* Run a shell command while a fanotify listener permits no open, or no read, in a filesystem. */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/fanotify.h>

int main(int argc, char **argv)
{
	int listener = fanotify_init(FAN_CLASS_CONTENT | FAN_CLOEXEC, O_RDONLY);
	int event;

	if (argc != 4)
		errx(2, "usage: listener open|read PATH COMMAND");
	event = strcmp(argv[1], "open") ? FAN_ACCESS_PERM : FAN_OPEN_PERM;
	if (listener < 0 || fanotify_mark(listener, FAN_MARK_ADD | FAN_MARK_FILESYSTEM,
					  event | FAN_ONDIR, AT_FDCWD, argv[2]))
		err(1, "fanotify");
	/* Our exit lets everything through. */
	return !!system(argv[3]);
}
