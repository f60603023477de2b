// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "group.h"
#include "temporary.h"

#define PREFIX		"aet-stat-"
#define MAX_TRIES	100
/* resctrl stores nothing of ours but a mode, and this bit means nothing on a monitor group. */
#define ROBBED		S_ISVTX

/* What follows the number in a temporary group's name: "" or "@HOME". Otherwise NULL. */
static const char *name_tail(const char *name)
{
	int length = 0;

	if (sscanf(name, PREFIX "%*[0-9]-%*[0-9]%n", &length) == EOF || !length)
		return NULL;
	name += length;
	return !*name || (*name == '@' && name[1]) ? name : NULL;
}

bool aet_path_is_temporary(const char *path)
{
	return name_tail(basename(path)) && aet_path_is_monitor(path);
}

void temporary_home(const char *path, char *home)
{
	const char *name = basename(path), *tail = name_tail(name);

	if (*tail)
		snprintf(home, AET_PATH_SIZE, "%.*s%s", (int)(name - path), path, tail + 1);
	else
		aet_path_control(path, home);
}

bool temporary_borrows_from(const char *path, const char *lender)
{
	const char *name = basename(path), *tail;
	size_t above = name - path;

	if (strncmp(path, lender, above) || !aet_path_is_monitor(path))
		return false;
	for (; (tail = name_tail(name)) && *tail; name = tail + 1) {
		if (!strcmp(tail + 1, lender + above))
			return true;
	}
	return false;
}

static int open_group(const struct aet *aet, const char *path)
{
	char dir[PATH_MAX];

	return open(group_file(aet, path, "", dir), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* The locked directory, or a negative errno. -ENOENT if it went before we had the lock. */
static int lock_group(const struct aet *aet, const char *path, int how)
{
	int fd = open_group(aet, path), error;

	if (fd < 0)
		return -errno;
	if (!TEMP_FAILURE_RETRY(flock(fd, how)) && !faccessat(fd, "tasks", F_OK, 0))
		return fd;
	error = errno;
	close(fd);
	return -error;
}

static int create_locked(struct temporary *temporary, const struct aet *aet)
{
	int err = aet_group_create(aet, temporary->path);

	if (err)
		return err;
	temporary->lock = lock_group(aet, temporary->path, LOCK_EX);
	if (temporary->lock >= 0)
		return 0;
	aet_group_remove(aet, temporary->path);
	errno = -temporary->lock;
	return fail(errno == ENOENT ? EAGAIN : errno, "cannot lock %s: %m; try again",
		    temporary->path);
}

int temporary_create(struct temporary *temporary, const struct aet *aet, const char *home)
{
	static atomic_uint serial;
	bool borrows = aet_path_is_monitor(home);
	char control[AET_PATH_SIZE], name[NAME_MAX + 1];
	int err = -EAGAIN;

	aet_path_control(home, control);
	/* Another PID namespace may have the name, and a sweep may come before our lock. */
	for (int i = 0; i < MAX_TRIES && (err == -EEXIST || err == -EAGAIN); i++) {
		if (snprintf(name, sizeof(name), PREFIX "%d-%u%s%s", getpid(), serial++,
			     borrows ? "@" : "", borrows ? basename(home) : "") > NAME_MAX)
			return fail(ENAMETOOLONG, "the name of %s is too long to borrow from; %s",
				    home, "read that group with --group");
		err = aet_path_monitor(control, name, temporary->path) ?:
		      create_locked(temporary, aet);
	}
	return err;
}

int temporary_give_back(const struct aet *aet, const char *path, pid_t tid)
{
	char home[AET_PATH_SIZE], gone[AET_PATH_SIZE];
	int err;

	temporary_home(path, home);
	while ((err = group_add_task(aet, home, tid)) == -ENOENT && aet_path_is_monitor(home)) {
		memcpy(gone, home, sizeof(gone));
		(aet_path_is_temporary(gone) ? temporary_home : aet_path_control)(gone, home);
	}
	return err == -ESRCH ? 0 : err;
}

/* Tasks may fork meanwhile, so it takes several passes. One that is exiting can stay listed. */
int temporary_empty(const struct aet *aet, const char *path)
{
	for (int pass = 0; pass < MAX_TRIES; pass++) {
		struct tids tids __free(tids) = {};
		int err = group_read_tasks(aet, path, &tids);

		for (size_t i = 0; i < tids.count; i++)
			err = temporary_give_back(aet, path, tids.all[i]) ?: err;
		if (err || !tids.count)
			return err;
	}
	return 0;
}

int temporary_remove(struct temporary *temporary, const struct aet *aet)
{
	/* The removal itself sends tasks to the control group. */
	bool borrows = *name_tail(basename(temporary->path));
	int err = borrows ? temporary_empty(aet, temporary->path) : 0;

	err = aet_group_remove(aet, temporary->path) ?: err;
	close(temporary->lock);
	return err;
}

static int lock_orphan(const struct aet *aet, const char *path)
{
	return aet_path_is_temporary(path) ? lock_group(aet, path, LOCK_SH | LOCK_NB) : -EINVAL;
}

bool aet_group_is_orphan(const struct aet *aet, const char *path)
{
	int fd = path_check(path) ?: lock_orphan(aet, path);

	if (fd >= 0)
		close(fd);
	return fd >= 0;
}

/* Anyone who may make groups may name one so. We do for it only what its maker could have. */
static bool maker_could_go_home(const struct aet *aet, const char *path, int fd)
{
	char home[AET_PATH_SIZE], file[PATH_MAX];
	struct stat orphan, tasks;

	temporary_home(path, home);
	if (fstat(fd, &orphan) || !aet_path_is_monitor(home))
		return false;
	return !orphan.st_uid || orphan.st_uid == geteuid() ||
	       (!stat(group_file(aet, home, "tasks", file), &tasks) &&
		tasks.st_uid == orphan.st_uid);
}

void temporary_sweep(const struct aet *aet)
{
	char **paths __free(paths) = NULL;
	int count = aet_group_list(aet, &paths);

	for (int i = 0; i < count; i++) {
		int fd = lock_orphan(aet, paths[i]);

		if (fd < 0)
			continue;
		if (maker_could_go_home(aet, paths[i], fd))
			temporary_empty(aet, paths[i]);
		aet_group_remove(aet, paths[i]);
		close(fd);
	}
}

void temporary_note_departure(const struct aet *aet, const char *from, const char *to)
{
	char path[AET_PATH_SIZE], home[AET_PATH_SIZE];
	struct stat status;

	snprintf(path, sizeof(path), "%s", from);
	for (; aet_path_is_temporary(path); memcpy(path, home, sizeof(path))) {
		int fd;

		/* A meter counts its borrowers, but only aetfs keeps their counts for it. */
		if (aet->source == &source_aetfs && temporary_borrows_from(to, path))
			return;
		fd = open_group(aet, path);
		if (fd >= 0 && !fstat(fd, &status))
			fchmod(fd, status.st_mode | ROBBED);
		if (fd >= 0)
			close(fd);
		temporary_home(path, home);
	}
}

bool temporary_was_robbed(const struct temporary *temporary)
{
	struct stat status;

	return fstat(temporary->lock, &status) || status.st_mode & ROBBED ||
	       faccessat(temporary->lock, "tasks", F_OK, 0);
}
