// SPDX-License-Identifier: GPL-2.0-only
/* aet follow: the options, and the daemon's one loop. */
#include <fcntl.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "cgroups.h"
#include "cli/command.h"
#include "groups.h"
#include "inherit.h"
#include "lib/workload/locks.h"
#include "lookups.h"
#include "names.h"
#include "place.h"
#include "priority.h"
#include "publish.h"
#include "review.h"
#include "seats.h"
#include "sweep.h"
#include "trace.h"

/* News that comes thick is left to gather so long, since a batch costs little more than one. */
#define GATHER_NS	(4 * NSEC_PER_MSEC)
/* After news that was too much, we rest this many times as long as it took. */
#define FLOOD_REST	20
#define LONGEST_REST_NS	(200 * NSEC_PER_MSEC)
/* Every container changes the mounts, so the review for that is not made at once. */
#define MOUNTS_NS	(800 * NSEC_PER_MSEC)
/* For the last counts of the groups that we have removed. */
#define LAST_COUNTS_NS	(10 * NSEC_PER_MSEC)

static const char help[] =
	"Usage: aet follow [--reserve N] [--labels KEY,...] [--wait]\n"
	"       aet follow --undo\n"
	"Count the energy of every service, container, job, guest and user, as they come and go.\n"
	"SIGINT and SIGTERM end it and remove its groups. SIGHUP makes it look at every task.\n\n"
	"      --reserve N       leave N RMIDs to other programs (default 5%, and at least 4)\n"
	"      --labels KEY,...  keep these labels of containers (default " DEFAULT_LABELS ")\n"
	"      --wait            if there are no counters yet, wait for them\n"
	"      --undo            remove the groups that a killed daemon has left\n";

/* Be the only one, until we exit. */
static void claim(struct follower *follower)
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
	/* Holds outlast a daemon, so this stays the same file. */
	follower->holds_fd = open(HOLDS_LOCK_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (follower->holds_fd < 0)
		die("cannot open " HOLDS_LOCK_FILE ": %m; check that /run is writable");
}

static void take_news(struct follower *follower)
{
	__u64 start = now();

	follower->is_brisk = false;
	place_arrivals(follower);
	if (!follower->is_flooded) {
		if (follower->is_brisk)
			sleep_ns(GATHER_NS);
		return;
	}
	/* The kernel drops what we have no time for, and a sweep mends that. */
	follower->is_flooded = false;
	follower->sweep.due = 0;
	sleep_ns(MIN(FLOOD_REST * (now() - start), LONGEST_REST_NS));
}

static void take_wakeup(struct follower *follower, struct wakeup wakeup)
{
	__u64 soon = follower->is_mounted ? follower->reviewed + MOUNTS_NS : 0;

	if (wakeup.mounts_changed)
		follower->review_due = MIN(follower->review_due, soon);
	if (wakeup.signal == SIGHUP) {
		follower->must_deal = true;
		follower->review_due = 0;
		follower->sweep.due = 0;
		follower->sweep.rested = 0;
		names_look_up_all(follower);
	}
	take_news(follower);
}

/* Each of these does a little, so that no news waits long. Returns when there is more to do. */
static __u64 tend(struct follower *follower)
{
	__u64 due = NEVER, next;

	if (!follower->is_mounted)
		return names_tend(follower);
	if (now() >= follower->latecomers_due)
		place_latecomers(follower);
	groups_stock_ahead(follower);
	due = sweep_tend(follower);
	next = seats_end_workloads(follower);
	due = MIN(due, next);
	next = names_tend(follower);
	due = MIN(due, next);
	return place_moves(follower) ? 0 : MIN(due, follower->latecomers_due);
}

/* Returns false if the counters are now those of another mount. */
static bool run(struct follower *follower)
{
	struct wakeup wakeup = {};
	bool has_told = false;

	while (!wakeup.signal || wakeup.signal == SIGHUP) {
		__u64 due;

		take_wakeup(follower, wakeup);
		if (now() >= follower->gauges_due && now() < follower->review_due)
			review_gauges(follower);
		if (now() >= follower->review_due && !review(follower))
			return false;
		due = tend(follower);
		review_schedule(follower);
		publish(follower);
		if (follower->is_ready && !has_told)
			daemon_tell_ready();
		has_told = follower->is_ready;
		due = MIN(due, MIN(follower->review_due, follower->gauges_due));
		wakeup = daemon_wait(&follower->daemon, due);
	}
	return true;
}

static void listen_for_news(struct follower *follower)
{
	struct epoll_event readable = { .events = EPOLLIN };
	int fd = epoll_create1(EPOLL_CLOEXEC);

	follower->trace_fd = trace_open();
	if (follower->trace_fd < 0)
		warning("cannot use the kernel's tracepoints (%m), so a new workload is seen %s",
			"only after a second or more; enable CONFIG_EVENT_TRACING, without lockdown");
	if (epoll_ctl(fd, EPOLL_CTL_ADD, lookups_fd(follower->lookups), &readable) ||
	    (follower->trace_fd >= 0 &&
	     epoll_ctl(fd, EPOLL_CTL_ADD, follower->trace_fd, &readable)))
		die("cannot wait for news: %m; check the limit on open files");
	follower->daemon.news_fd = fd;
}

/* All our counts and ids are void, and the next daemon knows how to take up the groups. */
static __noreturn void start_again(char **argv)
{
	const char *program = (const char *)getauxval(AT_EXECFN);

	/* main() has left out its first argument. */
	execv(program, argv - 1);
	die("cannot run %s: %m; start 'aet follow' again", program);
}

/* Returns as run(). */
static bool follow(struct follower *follower)
{
	bool is_stopped;

	follower->lookups = lookups_start(&follower->host);
	listen_for_news(follower);
	priority_raise();
	is_stopped = review(follower);
	if (is_stopped) {
		/* These two come first, whatever else there is room for. */
		seat_get(follower, cgroup_get(follower, "/")->workload, "/");
		seat_get(follower, cgroup_get(follower, KERNEL_CGROUP)->workload, "/");
		is_stopped = run(follower);
	}
	close(follower->daemon.news_fd);
	if (follower->trace_fd >= 0)
		close(follower->trace_fd);
	return is_stopped;
}

/* With nobody to move them, new workloads would count for whoever starts them. */
static int stop(struct follower *follower)
{
	int failures;

	follower->tally.head.stopped = clock_ns(CLOCK_REALTIME);
	follower->must_deal = true;
	/* On Linux's own driver, a group's count goes with it. */
	review(follower);
	failures = groups_remove_all(follower->aet);
	if (follower->has_totals)
		sleep_ns(LAST_COUNTS_NS);
	review(follower);
	review_schedule(follower);
	publish(follower);
	trace_remove();
	return failures;
}

static void init_lists(struct follower *follower)
{
	TAILQ_INIT(&follower->cgroups);
	TAILQ_INIT(&follower->arrivals);
	TAILQ_INIT(&follower->latecomers);
	TAILQ_INIT(&follower->workloads);
	TAILQ_INIT(&follower->emptied);
	TAILQ_INIT(&follower->lingering);
	TAILQ_INIT(&follower->ended);
	TAILQ_INIT(&follower->changed_workloads);
	TAILQ_INIT(&follower->controls);
	TAILQ_INIT(&follower->groups);
	TAILQ_INIT(&follower->changed_groups);
	TAILQ_INIT(&follower->retries);
	TAILQ_INIT(&follower->repeats);
}

int command_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "reserve", required_argument, NULL, 'r' },
		{ "labels", required_argument, NULL, 'l' },
		{ "wait", no_argument, NULL, 'w' },
		{ "undo", no_argument, NULL, 'u' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	/* It lasts until we exit, as the threads do. */
	static struct follower follower = {
		.host.root = "", .reserve = -1, .tally.fd = -1, .latecomers_due = NEVER,
		.retries_due = NEVER, .gauges_due = NEVER,
	};
	bool undo = false, patient = false;
	int option, failures;

	while ((option = next_option(argc, argv, "", options, help)) != -1) {
		if (option == 'r')
			follower.reserve = option_number("--reserve", optarg, 0, MAX_RMIDS);
		if (option == 'l')
			follower.host.labels = optarg;
		undo |= option == 'u';
		patient |= option == 'w';
	}
	refuse_operands(argc, argv);
	init_lists(&follower);
	follower.daemon = daemon_start();
	follower.aet = daemon_open_context(&follower.daemon, patient);
	claim(&follower);
	follower.host.cgroups = cgroup_root() ?: "";
	if (!*follower.host.cgroups && !undo)
		die("cgroup2 is not mounted, and version 1 is not followed; %s",
		    "boot with systemd.unified_cgroup_hierarchy=1");
	if (!inherit(&follower))
		must(-EIO);
	if (!undo && !follow(&follower))
		start_again(argv);
	failures = stop(&follower);
	if (undo)
		groups_expire_records(&follower, true);
	return failures ? EXIT_AET_FAILED : 0;
}
