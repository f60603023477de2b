// SPDX-License-Identifier: GPL-2.0-only
/* aet record: the options, and the daemon's one loop. */
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/daemon.h"
#include "lib/energy/step.h"
#include "lib/history/recorder.h"
#include "lib/history/timeline.h"
#include "lib/history/write.h"
#include "sampler.h"

/* However often it is asked, which keeps the cost bounded and the view coarse. */
#define SHORTEST_STEP_NS	NSEC_PER_SEC
#define ASKERS_SLACK_NS		(3 * NSEC_PER_SEC)
/* Past this many that cannot be stored, the counters themselves keep what is used. */
#define MAX_UNSTORED_USES	100000
#define MAX_CLIENTS		256

static const char help[] =
	"Usage: aet record [--history FILE] [--wait]\n"
	"       aet record --now\n"
	"Add every workload's energy to the history twice a minute, for 'aet report'.\n\n"
	"      --history FILE  in place of " HISTORY_FILE "\n"
	"      --wait          if there are no counters yet, wait for them\n"
	"      --now           have the running recorder store all that was used so far\n";

struct recorder {
	struct daemon daemon;
	struct aet *aet;
	const char *path;		/* NULL for the usual one */
	struct history history;
	bool open;
	bool was_asked;			/* for the last sample */
	struct sampler sampler;
	struct entry *unstored;
	size_t nr_unstored, nr_unstored_uses;
	bool counting, storing, rolling_up;	/* at the last try */
};

/* Be the only one until we exit, and make files for root and our group alone. */
static void claim(void)
{
	const struct group *group = getgrnam(HISTORY_GROUP);
	int fd;

	if (group && group->gr_gid != getegid() && setegid(group->gr_gid))
		die("cannot act for the group " HISTORY_GROUP ": %m; use sudo");
	umask(027);
	if (mkdir(RECORDER_DIR, 0750) && errno != EEXIST)
		die("cannot make " RECORDER_DIR ": %m; use sudo");
	fd = open(RECORDER_DIR "/lock", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (fd < 0)
		die("cannot open " RECORDER_DIR "/lock: %m; use sudo");
	if (flock(fd, LOCK_EX | LOCK_NB))
		die("another 'aet record' is running; stop it with 'systemctl stop aet-record'");
}

static bool open_history(struct recorder *recorder)
{
	struct utsname names;

	/* It is read through, and may have to be migrated. */
	daemon_tell_busy();
	uname(&names);
	if (!recorder->path)
		mkdir(HISTORY_DIR, 0750);
	history_close(&recorder->history);
	recorder->open = history_open_to_record(&recorder->history, recorder->path ?: HISTORY_FILE,
						names.nodename);
	daemon_tell_alive();
	return recorder->open;
}

static void resume(struct recorder *recorder)
{
	struct history *history = &recorder->history;

	open_history(recorder);
	recorder->sampler.position = position_load(history);
	if (!history->error)
		return;
	warning("%s", history->error);
	/* The unit tries again, unless that is of no use. */
	exit(history->refused ? EXIT_AET_FAILED : EXIT_FAILURE);
}

static void sample(struct recorder *recorder)
{
	bool was_counting = recorder->counting;
	struct entry entry;

	if (recorder->nr_unstored_uses > MAX_UNSTORED_USES)
		return;
	recorder->counting = daemon_reopen_context(&recorder->aet) &&
			     !sampler_take(&recorder->sampler, recorder->aet, &entry);
	if (recorder->counting) {
		*(struct entry *)append(&recorder->unstored, &recorder->nr_unstored,
					sizeof(entry)) = entry;
		recorder->nr_unstored_uses += entry.nr_uses + 1;
	} else if (was_counting) {
		warning("%s", accounts_error());
	}
}

static void drop_unstored(struct recorder *recorder)
{
	while (recorder->nr_unstored)
		free_entry(&recorder->unstored[--recorder->nr_unstored]);
	free(recorder->unstored);
	recorder->unstored = NULL;
	recorder->nr_unstored_uses = 0;
}

/* Apart from the samples, so that a disk with no room for this still takes those. */
static void roll_up(struct recorder *recorder)
{
	__s64 now = recorder->sampler.position.mark.realtime / NSEC_PER_SEC;
	struct history *history = &recorder->history;
	bool was_rolling_up = recorder->rolling_up;

	if (history_can_roll_up(history, now)) {
		history_begin(history);
		history_roll_up(history, now);
		history_commit(history);
	}
	recorder->rolling_up = !history->error;
	if (was_rolling_up && history->error)
		warning("old minutes are not being summed up, as %s", history->error);
}

static bool write_unstored(struct recorder *recorder)
{
	struct history *history = &recorder->history;

	/* The one that has gone keeps what it has, and the next goes on from there. */
	if (recorder->open && history_has_moved(history)) {
		warning("%s was moved or replaced; recording goes on under that name",
			history->path);
		recorder->open = false;
	}
	if (!recorder->open && !open_history(recorder))
		return false;
	history_begin(history);
	for (size_t i = 0; i < recorder->nr_unstored && !history->error; i++) {
		timeline_place(history, &recorder->unstored[i]);
		history_add(history, &recorder->unstored[i]);
	}
	position_store(history, &recorder->sampler.position);
	return history_commit(history);
}

static void store(struct recorder *recorder, bool last)
{
	struct sampler *sampler = &recorder->sampler;
	bool was_storing = recorder->storing;

	if (!recorder->nr_unstored && !last)
		return;
	sampler->position.orderly = last;
	recorder->storing = write_unstored(recorder);
	if (!recorder->storing) {
		if (was_storing || last)
			warning("%s", recorder->history.error);
		return;
	}
	drop_unstored(recorder);
	if (!recorder->path && sampler->accounts.snapshot)
		accounts_say_stored(&sampler->accounts);
	free_accounts(&sampler->accounts);
	roll_up(recorder);
}

/* Those who ask during a sample get the next. */
static void serve(struct recorder *recorder, int listener, bool last)
{
	int clients[MAX_CLIENTS], count = 0;

	while (count < MAX_CLIENTS &&
	       (clients[count] = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0)
		count++;
	recorder->was_asked = count;
	sample(recorder);
	store(recorder, last);
	while (count)
		recorder_answer(clients[--count], recorder->counting && recorder->storing);
}

static bool is_mounted(const struct recorder *recorder)
{
	const char *mount = aet_info(recorder->aet)->mount;

	char *dir __free(malloc) = xasprintf("%s/info/PERF_PKG_MON", mount);

	return recorder->counting && !access(dir, F_OK);
}

static __u64 time_to_next(__u64 period)
{
	return period - clock_ns(CLOCK_REALTIME) % period;
}

/*
 * On the clock's half minutes, so that few steps lie in two rows. While Prometheus asks as often,
 * its samples do instead, but for those at which a quarter hour ends.
 */
static __u64 time_to_turn(const struct recorder *recorder)
{
	__u64 quarter = time_to_next(QUARTER_HOUR * NSEC_PER_SEC);

	return recorder->was_asked ? MIN(LONGEST_STEP_NS + ASKERS_SLACK_NS, quarter) :
				     time_to_next(LONGEST_STEP_NS);
}

/* Returns false if there is to be no sample after the next. */
static bool wait_for_turn(struct recorder *recorder, int listener)
{
	__u64 soonest = now() + SHORTEST_STEP_NS;
	__u64 due = MAX(soonest, now() + time_to_turn(recorder));

	recorder->daemon.news_fd = listener;
	while (now() < due) {
		struct wakeup wakeup = daemon_wait(&recorder->daemon, due);

		if (wakeup.signal && wakeup.signal != SIGHUP)
			return false;
		if (wakeup.signal || wakeup.news ||
		    (wakeup.mounts_changed && !is_mounted(recorder))) {
			due = soonest;
			recorder->daemon.news_fd = -1;
		}
	}
	return true;
}

static int record(const char *path, bool patient)
{
	struct recorder recorder = {
		.daemon = daemon_start(), .path = path,
		.counting = true, .storing = true, .rolling_up = true,
	};
	int listener;

	recorder.aet = daemon_open_context(&recorder.daemon, patient);
	claim();
	listener = recorder_listen();
	if (listener < 0)
		die("cannot listen in " RECORDER_DIR ": %m; check that /run is writable");
	/* The boot does not wait for a large history to be read. */
	daemon_tell_ready();
	resume(&recorder);
	do
		serve(&recorder, listener, false);
	while (wait_for_turn(&recorder, listener));
	serve(&recorder, listener, true);

	drop_unstored(&recorder);
	free_sampler(&recorder.sampler);
	history_close(&recorder.history);
	aet_close(recorder.aet);
	return recorder.storing ? 0 : EXIT_FAILURE;
}

int command_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "history", required_argument, NULL, 'H' },
		{ "wait", no_argument, NULL, 'w' },
		{ "now", no_argument, NULL, 'n' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	bool patient = false, ask = false;
	enum recorder_answer answer;
	const char *path = NULL;
	int option;

	while ((option = next_option(argc, argv, "", options, help)) != -1) {
		if (option == 'H')
			path = optarg;
		patient |= option == 'w';
		ask |= option == 'n';
	}
	refuse_operands(argc, argv);
	if (!ask)
		return record(path, patient);
	answer = recorder_ask();
	if (answer != RECORDER_STORED)
		die("%s; see 'systemctl status aet-record'", answer == RECORDER_ABSENT ?
		    "no recorder is running" : "the recorder has stored no sample");
	return 0;
}
