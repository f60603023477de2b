// SPDX-License-Identifier: GPL-2.0-only
/* Check that fcntl() locks and extended attributes take two paths for one file. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "files.h"

#define CHECK(condition) check(condition, #condition, __LINE__)

static const char *one, *other;

static void check(bool holds, const char *text, int line)
{
	if (!holds)
		err(1, "line %d: %s", line, text);
}

static int lock(int fd, int command, int type, int byte)
{
	struct flock range = { .l_type = type, .l_start = byte, .l_len = 1 };

	return fcntl(fd, command, &range);
}

/* As another process finds through the other path: 0 for nobody, -1 for an open file. */
static bool is_held_by(int byte, pid_t holder)
{
	int status;

	if (!fork()) {
		struct flock range = { .l_type = F_WRLCK, .l_start = byte, .l_len = 1 };
		int fd = open(other, O_RDWR);

		_exit(fcntl(fd, F_GETLK, &range) || range.l_pid != holder ||
		      !lock(fd, F_SETLK, F_WRLCK, byte) != !holder);
	}
	return wait(&status) > 0 && !status;
}

static void locks_of_a_process(void)
{
	int fd = open(one, O_RDWR);

	CHECK(!lock(fd, F_SETLK, F_WRLCK, 0) && !lock(fd, F_SETLKW, F_RDLCK, 1));
	CHECK(is_held_by(0, getpid()) && is_held_by(1, getpid()) && is_held_by(2, 0));
	CHECK(!lock(fd, F_SETLK, F_UNLCK, 1) && is_held_by(1, 0));
	close(open(one, O_RDONLY));
	CHECK(is_held_by(0, 0));
	close(fd);
}

static void locks_of_an_open_file(void)
{
	int fd = open(one, O_RDWR);

	CHECK(!lock(fd, F_OFD_SETLK, F_WRLCK, 0));
	close(dup(fd));
	CHECK(is_held_by(0, -1));
	close(fd);
	CHECK(is_held_by(0, 0));
}

static void *wait_for_lock(void *fd)
{
	CHECK(lock(*(int *)fd, F_SETLKW, F_WRLCK, 0) && errno == EBADF);
	return NULL;
}

static void a_lock_granted_after_close(void)
{
	int fd = open(one, O_RDWR), rival = open(other, O_RDWR);
	pthread_t waiter;

	CHECK(!lock(rival, F_OFD_SETLK, F_WRLCK, 0));
	pthread_create(&waiter, NULL, wait_for_lock, &fd);
	while (!strstr(must_read("/proc/locks"), "->"))
		usleep(10000);
	close(fd);
	CHECK(!lock(rival, F_OFD_SETLK, F_UNLCK, 0));
	pthread_join(waiter, NULL);
	CHECK(is_held_by(0, 0));
	close(rival);
}

static void attributes(void)
{
	char text[64] = "";

	CHECK(!setxattr(one, "trusted.owner", "web", 3, 0));
	CHECK(getxattr(other, "trusted.owner", text, sizeof(text)) == 3 && !strcmp(text, "web"));
	CHECK(!removexattr(other, "trusted.owner"));
	CHECK(getxattr(one, "trusted.owner", text, sizeof(text)) < 0 && errno == ENODATA);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "usage: locks PATH OTHER-PATH");
	one = argv[1];
	other = argv[2];
	locks_of_a_process();
	locks_of_an_open_file();
	a_lock_granted_after_close();
	attributes();
	return 0;
}
