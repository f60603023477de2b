// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "daemon.h"

/* A layout can arrive, or a device come back, with no change of mounts. */
#define RETRY_NS (60 * NSEC_PER_SEC)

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
	__u64 time = now(), left = due > time ? due - time : 0;
	struct timespec timeout = { left / NSEC_PER_SEC, left % NSEC_PER_SEC };
	struct signalfd_siginfo info = {};

	ppoll(fds, ARRAY_SIZE(fds), &timeout, NULL);
	if (fds[0].revents && read(daemon->signal_fd, &info, sizeof(info)) < 0)
		die("cannot learn which signal came: %m; start it again");
	return (struct wakeup){ info.ssi_signo, fds[1].revents, fds[2].revents };
}

struct aet *daemon_open_context(const struct daemon *daemon, bool patient)
{
	struct aet *aet = NULL;

	if (!patient)
		return open_context();
	if (!daemon_reopen_context(&aet))
		print_failure();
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
