// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "locks.h"

bool follow_is_running(void)
{
	int fd = open(DAEMON_LOCK_FILE, O_RDONLY | O_CLOEXEC);
	struct flock lock = { .l_type = F_RDLCK };
	bool held = fd >= 0 && !fcntl(fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;

	if (fd >= 0)
		close(fd);
	return held;
}

int moves_lock(void)
{
	int fd = open(MOVES_LOCK_FILE, O_RDONLY | O_CLOEXEC);

	if (fd >= 0)
		flock(fd, LOCK_EX);
	return fd;
}

void moves_unlock(int lock)
{
	if (lock >= 0)
		close(lock);
}
