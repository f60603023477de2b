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

int holds_open(void)
{
	return open(HOLDS_LOCK_FILE, O_RDONLY | O_CLOEXEC);
}

bool hold_account(int holds, __u64 id)
{
	struct flock lock = { .l_type = F_RDLCK, .l_start = id, .l_len = 1 };

	return !fcntl(holds, F_OFD_SETLK, &lock);
}

bool holds_have(int holds, __u64 first, __u64 last)
{
	struct flock lock = { .l_type = F_WRLCK, .l_start = first, .l_len = last - first + 1 };

	return !fcntl(holds, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;
}

bool share_like(int fd, const struct stat *like)
{
	mode_t readers = like->st_mode & 0044;

	/* What may not be given to that group is not given to ours instead. */
	if (fchown(fd, -1, like->st_gid))
		readers &= ~0040;
	return !fchmod(fd, 0600 | readers);
}
