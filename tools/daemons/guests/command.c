// SPDX-License-Identifier: GPL-2.0-only
/* aet guests: the options, and the daemon's one loop. */
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>

#include "cli/command.h"
#include "cli/daemon.h"
#include "counts.h"
#include "folder.h"
#include "lib/workload/locks.h"

#define DEFAULT_SECONDS	5
/* aet follow forgets an ended VM after five minutes. */
#define MAX_SECONDS	60

static const char help[] =
	"Usage: aet guests [--interval SECONDS] NAME...\n"
	"Keep each VM's core energy in " FOLDERS_DIR "/NAME, to be shared with that VM.\n"
	"NAME is a domain of libvirt, or a VM's number in Proxmox.\n\n"
	"      --interval SECONDS  between updates (default 5). Fine-grained energy is a\n"
	"                          side channel\n";

struct guest {
	const char *name;
	bool is_written, has_failed;	/* its folder, at the last try */
	__u64 shown;
};

struct host {
	struct guest *guests;
	size_t nr_guests;
	struct counts counts;
	struct aet *aet;
	int folders, holds;
	bool counting, storing;		/* at the last try */
};

/* A customer can choose a VM's name, but not its host's id for it. */
static const char *guest_of(const struct host *host, const struct accounts *accounts,
			    const struct account *account)
{
	struct workload workload __free(workload) = {};

	/* Until its look-up is complete, a domain has a short name that may be another's. */
	if (!account->entry || !account->entry->is_named)
		return NULL;
	workload = account_workload(accounts, account);
	for (size_t i = 0; workload_is(&workload, "vm") && i < host->nr_guests; i++) {
		if (!strcmp(host->guests[i].name, workload_get(&workload, ATTR_GUEST)))
			return host->guests[i].name;
	}
	return NULL;
}

/* A VM is held in a group of its own, since nothing of its own is measured in a pool. */
static void count_accounts(struct host *host, const struct accounts *accounts)
{
	int old_holds __free(fd) = host->holds;

	host->holds = holds_open();
	counts_forget_gone(&host->counts, accounts);
	for (size_t i = 0; i < accounts->count; i++) {
		const struct account *account = &accounts->all[i];
		const char *name = guest_of(host, accounts, account);

		if (name)
			counts_add(&host->counts, name, accounts, account);
		if (name && account->exists)
			hold_account(host->holds, account->id);
	}
}

static void count(struct host *host)
{
	struct accounts accounts __free(accounts) = {};
	const char *error = NULL;

	if (!daemon_reopen_context(&host->aet))
		error = aet_error();
	else if (accounts_read(host->aet, true, &accounts))
		error = accounts_error();
	else
		count_accounts(host, &accounts);
	if (!error && !follow_is_running())
		error = "no VM is being followed; run 'systemctl start aet-follow'";
	if (error && host->counting)
		warning("%s", error);
	host->counting = !error;
}

/* Whatever one guest has done to its folder, the others' are kept. */
static void show(struct host *host)
{
	for (struct guest *guest = host->guests; guest < host->guests + host->nr_guests; guest++) {
		__u64 microjoules = counts_get(&host->counts, guest->name);

		if (guest->is_written && microjoules == guest->shown)
			continue;
		guest->is_written = folder_write(host->folders, guest->name, microjoules,
						 !guest->is_written);
		if (!guest->is_written && !guest->has_failed)
			warning("cannot write in " FOLDERS_DIR "/%s: %m; %s", guest->name,
				"empty it, and share it read-only");
		guest->has_failed = !guest->is_written;
		guest->shown = microjoules;
	}
}

/* A count is shown only once it is stored, so that it cannot fall after a power cut. */
static void update(struct host *host)
{
	bool was_storing = host->storing;

	count(host);
	host->storing = counts_store(&host->counts);
	if (host->storing)
		show(host);
	else if (was_storing)
		warning("cannot write " COUNTS_FILE ": %m; the VMs' counts wait until it can be");
}

/* Turns keep in step with the clock, so a reader gets the same number of them each time. */
static bool wait_for_turn(const struct daemon *daemon, __u64 interval)
{
	__u64 due = roundup(now() + 1, interval);

	while (now() < due) {
		int received = daemon_wait(daemon, due).signal;

		if (received && received != SIGHUP)
			return false;
	}
	return true;
}

/* The folders come first, since a VM does not start without its own. */
static void set_up(struct host *host)
{
	const char *error;

	umask(022);
	mkdir(FOLDERS_DIR, 0750);
	host->folders = open(FOLDERS_DIR, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (host->folders < 0)
		die("cannot open " FOLDERS_DIR ": %m; use sudo");
	for (size_t i = 0; i < host->nr_guests; i++) {
		if (!folder_make(host->folders, host->guests[i].name))
			die("cannot make " FOLDERS_DIR "/%s: %m; use sudo", host->guests[i].name);
	}
	mkdir(COUNTS_DIR, 0700);
	/* It stays open until we exit. Only root can open it, and so only root can hold us up. */
	if (flock(open(COUNTS_DIR, O_RDONLY | O_CLOEXEC), LOCK_EX | LOCK_NB))
		die("%s", errno == EBADF ? "cannot open " COUNTS_DIR "; use sudo" :
		    "another 'aet guests' is running; stop it with 'systemctl stop aet-guests'");
	error = counts_load(&host->counts);
	if (error)
		die("cannot read " COUNTS_FILE ": %s; restore it, or delete it to start at zero",
		    error);
}

static void add_guest(struct host *host, const char *name)
{
	if (!*name || strchr(".-", *name) || strchr(name, '/') || strlen(name) > NAME_MAX)
		die("'%s' cannot name a VM's folder; see 'aet list workloads -o name,guest'", name);
	*(struct guest *)append(&host->guests, &host->nr_guests, sizeof(struct guest)) =
		(struct guest){ name };
}

int command_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "interval", required_argument, NULL, 'i' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	struct host host = { .holds = -1, .counting = true, .storing = true };
	struct daemon daemon = daemon_start();
	__u64 seconds = DEFAULT_SECONDS;

	while (next_option(argc, argv, "", options, help) != -1)
		seconds = option_number("--interval", optarg, 1, MAX_SECONDS);
	if (optind == argc)
		die("no VM is named; name some, or set GUESTS by 'systemctl edit aet-guests'");
	while (optind < argc)
		add_guest(&host, argv[optind++]);
	set_up(&host);
	show(&host);
	daemon_tell_ready();
	do
		update(&host);
	while (wait_for_turn(&daemon, seconds * NSEC_PER_SEC));
	update(&host);

	free_counts(&host.counts);
	free(host.guests);
	aet_close(host.aet);
	return host.storing ? 0 : EXIT_FAILURE;
}
