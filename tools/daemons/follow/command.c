// SPDX-License-Identifier: GPL-2.0-only
/* aet follow: the options, and the daemon's one loop. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/command.h"
#include "follower.h"
#include "lib/workload/locks.h"
#include "trace.h"

#define MAX_RESERVE	4096
/* After news that was too much, we rest this many times as long as it took. */
#define FLOOD_REST	20
#define LONGEST_REST_NS	(200 * NSEC_PER_MSEC)

/* A sweep waits this long after the last, and at least this many times what that took. */
struct pace {
	__u64 ns;
	unsigned int factor;
};

static const struct pace usual = { 60 * NSEC_PER_SEC, 2000 };
/* Without the tracepoints, or when news has been dropped. */
static const struct pace hurried = { NSEC_PER_SEC, 50 };

static const char help[] =
	"Usage: aet follow [--reserve N] [--wait]\n"
	"       aet follow --undo\n"
	"Give every service, container, job, guest and user a monitor group, as they come and go.\n"
	"SIGINT and SIGTERM end it and remove the groups. SIGHUP makes it look at every task.\n\n"
	"      --reserve N  leave N RMIDs to other programs (default 5%, and at least 4)\n"
	"      --wait       if there are no counters yet, wait for them\n"
	"      --undo       remove the groups that a killed daemon has left\n";

/* Be the only one, until we exit. */
static void claim(void)
{
	struct flock lock = { .l_type = F_WRLCK };
	int fd;

	umask(022);
	if (mkdir(AET_WORKLOAD_DIR, 0755) && errno != EEXIST)
		die("cannot make " AET_WORKLOAD_DIR ": %m; use sudo");
	fd = open(MOVES_LOCK_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (fd < 0)
		die("cannot open " MOVES_LOCK_FILE ": %m; use sudo");
	/* This is another kind of lock than moves_lock() takes, and only root can hold it. */
	if (fcntl(fd, F_OFD_SETLK, &lock))
		die("another 'aet follow' is running; stop it with 'systemctl stop aet-follow'");
	/* A new file, on which nobody can have put a lock yet. */
	unlink(DAEMON_LOCK_FILE);
	fd = open(DAEMON_LOCK_FILE, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (fd < 0 || fcntl(fd, F_OFD_SETLK, &lock) || fchmod(fd, 0644))
		die("cannot lock " DAEMON_LOCK_FILE ": %m; check that /run is writable");
}

/* Returns the time before which no other may be made. */
static __u64 sweep(struct follower *follower)
{
	__u64 start = clock_ns(CLOCK_THREAD_CPUTIME_ID), cost;
	const struct pace *pace = follower->daemon.news_fd >= 0 ? &usual : &hurried;

	follower->sweep_due = NEVER;
	follower->mounted = daemon_reopen_context(&follower->aet);
	if (follower->mounted)
		place_all(follower);
	workloads_expire_records(follower, false);
	cost = clock_ns(CLOCK_THREAD_CPUTIME_ID) - start;
	follower->sweep_due = MIN(follower->sweep_due, now() + MAX(pace->ns, pace->factor * cost));
	return now() + MAX(hurried.ns, hurried.factor * cost);
}

static void take_news(struct follower *follower)
{
	__u64 start = now();

	place_arrivals(follower);
	if (!follower->flooded)
		return;
	/* The kernel drops what we have no time for, and a sweep mends that. */
	follower->flooded = false;
	follower->sweep_due = 0;
	sleep_ns(MIN(FLOOD_REST * (now() - start), LONGEST_REST_NS));
}

static void run(struct follower *follower)
{
	struct wakeup wakeup = {};
	__u64 rested = 0, due;

	while (!wakeup.signal || wakeup.signal == SIGHUP) {
		/* Every container changes the mounts, so this must be cheap. */
		if (wakeup.mounts_changed && !(follower->mounted && groups_are_there(follower)))
			follower->sweep_due = 0;
		take_news(follower);
		if (now() >= follower->latecomers_due)
			place_latecomers(follower);
		if (now() >= follower->promotion_due)
			place_waiting(follower);
		if (wakeup.signal || now() >= MAX(follower->sweep_due, rested))
			rested = sweep(follower);
		due = workloads_do_chores(follower);
		due = MIN(due, MAX(follower->sweep_due, rested));
		due = MIN(due, MIN(follower->latecomers_due, follower->promotion_due));
		wakeup = daemon_wait(&follower->daemon, due);
	}
}

static void follow(struct follower *follower)
{
	const struct sched_param lowest = { .sched_priority = 1 };

	follower->root = cgroup_root();
	follower->host = (struct host){ .root = "", .cgroups = follower->root };
	if (!follower->root)
		die("cgroup2 is not mounted, and version 1 is not followed; %s",
		    "boot with systemd.unified_cgroup_hierarchy=1");
	follower->daemon.news_fd = trace_open();
	if (follower->daemon.news_fd < 0)
		warning("cannot use the kernel's tracepoints (%m), so a new workload is seen %s",
			"only after a second or more; enable CONFIG_EVENT_TRACING, without lockdown");
	/* A new workload counts for another until we run, however busy the machine is. */
	if (sched_setscheduler(0, SCHED_FIFO, &lowest))
		warning("cannot get a real-time priority (%m), so a busy machine may delay us");
	workloads_adopt(follower);
	run(follower);

	if (follower->daemon.news_fd >= 0)
		close(follower->daemon.news_fd);
	daemon_reopen_context(&follower->aet);
	cgroups_clear(&follower->latecomers);
	workloads_expire_records(follower, false);
	workloads_free(follower);
	free(follower->root);
}

int command_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "reserve", required_argument, NULL, 'r' },
		{ "wait", no_argument, NULL, 'w' },
		{ "undo", no_argument, NULL, 'u' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	struct follower follower = {
		.reserve = -1, .latecomers_due = NEVER, .promotion_due = NEVER,
		.all = TAILQ_HEAD_INITIALIZER(follower.all),
		.chores = TAILQ_HEAD_INITIALIZER(follower.chores),
	};
	int option, failures;
	bool undo = false, patient = false;

	while ((option = next_option(argc, argv, "", options, help)) != -1) {
		if (option == 'r')
			follower.reserve = option_number("--reserve", optarg, 0, MAX_RESERVE);
		undo |= option == 'u';
		patient |= option == 'w';
	}
	refuse_operands(argc, argv);
	follower.daemon = daemon_start();
	follower.aet = daemon_open_context(&follower.daemon, patient);
	claim();
	if (undo)
		workloads_expire_records(&follower, true);
	else
		follow(&follower);
	/* With nobody to move them, new workloads would count for whoever starts them. */
	failures = groups_remove_all(follower.aet);
	trace_remove();
	aet_close(follower.aet);
	return failures ? EXIT_AET_FAILED : 0;
}
