// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "group.h"
#include "path.h"
#include "task.h"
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

/* Where the tasks of the temporary group at @path came from, going by its name. */
static void temporary_home(const char *path, char *home)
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
	const char *lender = aet_path_is_monitor(home) ? basename(home) : NULL;
	char control[AET_PATH_SIZE], name[NAME_MAX + 1];
	int err = -EAGAIN;

	snprintf(temporary->home, sizeof(temporary->home), "%s", home);
	aet_path_control(home, control);
	/* Another PID namespace may have the name, and a sweep may come before our lock. */
	for (int i = 0; i < MAX_TRIES && (err == -EEXIST || err == -EAGAIN); i++) {
		int length = sprintf(name, PREFIX "%d-%u", getpid(), serial++);

		if (lender && length + 1 + strlen(lender) <= NAME_MAX && !strchr(lender, '\n'))
			sprintf(name + length, "@%s", lender);
		err = aet_path_monitor(control, name, temporary->path) ?:
		      create_locked(temporary, aet);
	}
	return err;
}

int temporary_give_back(const struct temporary *temporary, const struct aet *aet, pid_t tid)
{
	char home[AET_PATH_SIZE], gone[AET_PATH_SIZE];
	int err;

	memcpy(home, temporary->home, sizeof(home));
	while ((err = group_add_task(aet, home, tid)) == -ENOENT && aet_path_is_monitor(home)) {
		memcpy(gone, home, sizeof(gone));
		(aet_path_is_temporary(gone) ? temporary_home : aet_path_control)(gone, home);
	}
	return err == -ESRCH ? 0 : err;
}

/* Tasks may fork meanwhile, so it takes several passes. One that is exiting can stay listed. */
int temporary_empty(const struct temporary *temporary, const struct aet *aet)
{
	for (int pass = 0; pass < MAX_TRIES; pass++) {
		struct tids tids __free(tids) = {};
		int err = group_read_tasks(aet, temporary->path, &tids);

		for (size_t i = 0; i < tids.count; i++)
			err = temporary_give_back(temporary, aet, tids.all[i]) ?: err;
		if (err || !tids.count)
			return err;
	}
	return 0;
}

int temporary_remove(struct temporary *temporary, const struct aet *aet)
{
	/* The removal itself sends tasks to the control group. */
	int err = aet_path_is_monitor(temporary->home) ? temporary_empty(temporary, aet) : 0;

	if (err == -EACCES && aet_path_is_followed(temporary->home))
		err = 0;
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
static bool maker_could_go_home(const struct temporary *orphan, const struct aet *aet)
{
	struct stat group, tasks;
	char file[PATH_MAX];

	if (fstat(orphan->lock, &group) || !aet_path_is_monitor(orphan->home))
		return false;
	return !group.st_uid || group.st_uid == geteuid() ||
	       (!stat(group_file(aet, orphan->home, "tasks", file), &tasks) &&
		tasks.st_uid == group.st_uid);
}

void temporary_sweep(const struct aet *aet)
{
	char **paths __free(paths) = NULL;
	int count = aet_group_list(aet, &paths);

	for (int i = 0; i < count; i++) {
		struct temporary orphan;

		orphan.lock = lock_orphan(aet, paths[i]);
		if (orphan.lock < 0)
			continue;
		snprintf(orphan.path, sizeof(orphan.path), "%s", paths[i]);
		temporary_home(orphan.path, orphan.home);
		if (!maker_could_go_home(&orphan, aet))
			aet_path_control(orphan.path, orphan.home);
		temporary_remove(&orphan, aet);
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
		if (is_aetfs(aet) && temporary_borrows_from(to, path))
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
