/* SPDX-License-Identifier: GPL-2.0-only */
/* What the daemons wait for, and what they tell systemd. */
#ifndef AET_DAEMON_H
#define AET_DAEMON_H

#include "error.h"

#define NEVER (~0ULL)

struct daemon {
	int signal_fd, mounts_fd;
	int news_fd;	/* the daemon's own, or -1 */
};

struct wakeup {
	int signal;	/* SIGINT, SIGTERM, SIGHUP or 0 */
	bool mounts_changed, news;
};

static inline __u64 now(void)
{
	return clock_ns(CLOCK_MONOTONIC);
}

/* These do nothing unless systemd has started us, with Type=notify or WatchdogSec=. */
void daemon_tell_ready(void);
/* daemon_wait() does this by itself, so only one that never gets back there is restarted. */
void daemon_tell_alive(void);
/* Before work of unknown length. It holds off the watchdog until we are next alive. */
void daemon_tell_busy(void);
/* How often the watchdog wants to hear that we are alive, in nanoseconds; or NEVER. */
__u64 daemon_alive_interval(void);

/* From here on, those three signals come only through daemon_wait(). */
struct daemon daemon_start(void);
/* Until something happens, or @due (CLOCK_MONOTONIC, in nanoseconds). */
struct wakeup daemon_wait(const struct daemon *daemon, __u64 due);
/*
 * As open_context(). If @patient, wait for the counters, and exit if told to meanwhile.
 * One that has to wait is ready, or it would hold up the boot.
 */
struct aet *daemon_open_context(const struct daemon *daemon, bool patient);
/* aetfs may have moved, or the module been loaded again. Returns whether there is a mount. */
bool daemon_reopen_context(struct aet **aet);

#endif
