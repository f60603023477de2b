// SPDX-License-Identifier: GPL-2.0-only
/*
 * aet run --for-unit: count a systemd service that has the drop-in.
 *
 * systemd fetches a credential for a command that it has forked, and waits until we
 * shut the socket: that command is moved before it starts. But it does not ask for every
 * command, and from version 256 not even for a second ExecStart=. So we stay for the life
 * of the unit's cgroup, and move each process as systemd puts it there.
 */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/group.h"
#include "run.h"

/* Keeps an instance that has ended from removing the group that its restart is joining. */
#define LOCK_FILE	"/run/aet-join.lock"
#define TRANSIENT_DIR	"/run/systemd/transient/"
/* The service waits for us. */
#define ANSWER_SECONDS	15

struct unit {
	char name[sizeof(struct sockaddr_un)];
	const char *group;		/* its name, unless the credential gives another */
	pid_t pid;
	char *cgroup;			/* the directory */
	char origin[AET_PATH_SIZE];	/* the group in which its processes are born */
	char path[AET_PATH_SIZE];	/* the group that they are moved to */
};

/* To be freed; NULL without cgroup2. */
static char *cgroup_of(pid_t pid)
{
	char *root __free(malloc) = cgroup_root(), *path __free(malloc) = process_cgroup(pid);

	return root && path ? xasprintf("%s%s", root, path) : NULL;
}

/* Where it can, systemd has a child of the service's process do the asking. */
static pid_t service_process(pid_t peer)
{
	char *name __free(malloc) = read_file("/proc/%d/comm", peer);
	struct task task;

	if (!name || !task_read(peer, &task))
		die("the service's process %d is gone; see its log", peer);
	return strcmp(name, "(sd-mkdcreds)") ? peer : task.parent;
}

/* The peer is named "\0RANDOM/unit/UNIT/CREDENTIAL": see LoadCredential= in systemd.exec(5). */
static void identify(struct unit *unit)
{
	struct sockaddr_un address = {};
	struct ucred peer;
	socklen_t address_size = sizeof(address), peer_size = sizeof(peer);
	char *credential;

	if (!getpeername(STDIN_FILENO, (struct sockaddr *)&address, &address_size))
		sscanf(strndupa(address.sun_path + 1, sizeof(address.sun_path) - 1),
		       "%*[^/]/unit/%[^\n]", unit->name);
	credential = strchr(unit->name, '/');
	if (!credential || getsockopt(STDIN_FILENO, SOL_SOCKET, SO_PEERCRED, &peer, &peer_size))
		die("systemd is not on standard input; use --group NAME");
	*credential++ = '\0';
	credential = strchr(credential, '.');
	unit->group = credential ? credential + 1 : unit->name;
	unit->pid = service_process(peer.pid);
}

/* Names that may never come again would use up the RMIDs. */
static bool group_ends_with(const struct unit *unit)
{
	char *transient __free(malloc) = xasprintf(TRANSIENT_DIR "%s", unit->name);

	return unit->group == unit->name && (strchr(unit->name, '@') || !access(transient, F_OK));
}

/* Close the result to unlock. */
static int lock_groups(int how)
{
	int fd = open(LOCK_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

	if (fd < 0 || flock(fd, how))
		die("cannot lock " LOCK_FILE ": %m; check that /run is writable");
	return fd;
}

/* The context is opened each time, since aetfs may have moved while the service ran. */
static bool join(const struct unit *unit, pid_t tid)
{
	struct aet *aet __free(context) = open_context();
	int lock = lock_groups(LOCK_SH);
	bool moved = join_thread(aet, tid, unit->group, false);

	close(lock);
	return moved;
}

/* A thread that is in some other group has been put there on purpose. */
static bool join_newcomers(const struct unit *unit)
{
	char from[AET_PATH_SIZE];
	bool moved = false;

	struct tids threads __free(tids) = {};

	tids_add_text(&threads, read_file("%s/cgroup.threads", unit->cgroup));
	for (size_t i = 0; i < threads.count; i++) {
		if (!aet_group_of_task(threads.all[i], from) &&
		    (!strcmp(from, unit->origin) || aet_path_is_followed(from)))
			moved |= join(unit, threads.all[i]);
	}
	return moved;
}

/* By dnotify, since root has only 128 inotify instances for all its programs. */
static int watch(const char *dir, int events)
{
	int fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0 || fcntl(fd, F_NOTIFY, events | DN_MULTISHOT))
		die("cannot follow %s: %m; the unit's later commands are not counted", dir);
	return fd;
}

/* Returns the cgroup's directory, or -1 if we follow it already for an earlier command. */
static int start_following(const struct unit *unit, sigset_t *changes)
{
	char *parent __free(malloc) = xstrdup(unit->cgroup);
	int fd;

	sigemptyset(changes);
	sigaddset(changes, SIGIO);
	sigprocmask(SIG_BLOCK, changes, NULL);
	watch(dirname(parent), DN_DELETE);
	fd = watch(unit->cgroup, DN_MODIFY);
	return flock(fd, LOCK_EX | LOCK_NB) ? -1 : fd;
}

static void remove_group(const struct unit *unit)
{
	struct aet *aet __free(context) = open_context();
	int lock = lock_groups(LOCK_EX);
	char found[AET_PATH_SIZE];

	if (!aet_group_find(aet, unit->path, found) && !group_in_use(aet, found))
		must(aet_group_remove(aet, found));
	close(lock);
}

void unit_serve(void)
{
	struct unit unit = {};
	sigset_t changes;
	bool passing;
	int cgroup;

	alarm(ANSWER_SECONDS);
	identify(&unit);
	if (geteuid()) {
		warning("%s is not counted: only root can move it to a group; %s", unit.name,
			"make it a system service with User=, or give user@.service the drop-in");
		return;
	}
	passing = group_ends_with(&unit);
	must(aet_group_of_task(unit.pid, unit.origin));
	join(&unit, unit.pid);
	must(aet_group_of_task(unit.pid, unit.path));
	unit.cgroup = cgroup_of(unit.pid);
	if (!unit.cgroup)
		die("%s is in no cgroup2, so its later commands are not counted; %s", unit.name,
		    "boot with the unified hierarchy");
	cgroup = start_following(&unit, &changes);
	/* systemd has this end open too, so closing it would not do. */
	shutdown(STDIN_FILENO, SHUT_RDWR);
	alarm(0);

	while (cgroup >= 0 && !faccessat(cgroup, "cgroup.threads", F_OK, 0)) {
		for (int round = 0; round < MAX_ROUNDS && join_newcomers(&unit); round++)
			;
		sigwaitinfo(&changes, NULL);
	}
	if (cgroup >= 0 && passing)
		remove_group(&unit);
	free(unit.cgroup);
}
