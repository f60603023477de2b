// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "daemon.h"

/* A layout can arrive, or a device come back, with no change of mounts. */
#define RETRY_NS (60 * NSEC_PER_SEC)

/* The protocol is that of sd_notify(3). */
static void tell_systemd(const char *message)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	const char *path = getenv("NOTIFY_SOCKET") ?: "";
	size_t length = strlen(path);
	int fd;

	if (!length || length > sizeof(address.sun_path))
		return;
	memcpy(address.sun_path, path, length);
	if (*path == '@')
		*address.sun_path = '\0';
	fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	sendto(fd, message, strlen(message), MSG_NOSIGNAL, &address,
	       offsetof(struct sockaddr_un, sun_path) + length);
	close(fd);
}

void daemon_tell_ready(void)
{
	tell_systemd("READY=1");
}

void daemon_tell_alive(void)
{
	tell_systemd("WATCHDOG=1");
}

void daemon_tell_busy(void)
{
	tell_systemd("EXTEND_TIMEOUT_USEC=3600000000");
}

__u64 daemon_alive_interval(void)
{
	__u64 microseconds;

	if (!parse_u64(getenv("WATCHDOG_USEC") ?: "", &microseconds) || !microseconds)
		return NEVER;
	return microseconds * 1000 / 3;
}

/* Returns when to call it again. */
static __u64 keep_alive(void)
{
	static __u64 due;

	if (now() >= due) {
		daemon_tell_alive();
		due = daemon_alive_interval() == NEVER ? NEVER : now() + daemon_alive_interval();
	}
	return due;
}

struct daemon daemon_start(void)
{
	struct daemon daemon = { .news_fd = -1 };
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGTERM);
	sigaddset(&set, SIGHUP);
	sigprocmask(SIG_BLOCK, &set, NULL);
	daemon.signal_fd = signalfd(-1, &set, SFD_CLOEXEC);
	daemon.mounts_fd = open("/proc/self/mounts", O_RDONLY | O_CLOEXEC);
	if (daemon.signal_fd < 0 || daemon.mounts_fd < 0)
		die("cannot watch signals and mounts: %m; check /proc and the limit on open files");
	return daemon;
}

struct wakeup daemon_wait(const struct daemon *daemon, __u64 due)
{
	struct pollfd fds[] = {
		{ .fd = daemon->signal_fd, .events = POLLIN },
		{ .fd = daemon->mounts_fd, .events = POLLPRI },
		{ .fd = daemon->news_fd, .events = POLLIN },
	};
	struct signalfd_siginfo info = {};
	int ready;

	do {
		__u64 alive = keep_alive(), time = now(), left = MAX(MIN(due, alive), time) - time;
		struct timespec timeout = { left / NSEC_PER_SEC, left % NSEC_PER_SEC };

		ready = ppoll(fds, ARRAY_SIZE(fds), &timeout, NULL);
	} while (!ready && now() < due);
	if (fds[0].revents && read(daemon->signal_fd, &info, sizeof(info)) < 0)
		die("cannot learn which signal came: %m; start it again");
	return (struct wakeup){ info.ssi_signo, fds[1].revents, fds[2].revents };
}

struct aet *daemon_open_context(const struct daemon *daemon, bool patient)
{
	struct aet *aet = NULL;

	if (!patient)
		return open_context();
	if (!daemon_reopen_context(&aet)) {
		print_failure();
		daemon_tell_ready();
	}
	while (!aet) {
		int received = daemon_wait(daemon, now() + RETRY_NS).signal;

		if (received && received != SIGHUP)
			exit(0);
		daemon_reopen_context(&aet);
	}
	return aet;
}

bool daemon_reopen_context(struct aet **aet)
{
	struct aet *found;

	if (aet_open(NULL, &found))
		return false;
	aet_close(*aet);
	*aet = found;
	return true;
}
