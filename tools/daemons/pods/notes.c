// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/error.h"
#include "notes.h"

/* Longer than an ended workload or a removed group is listed. */
#define KEPT_SECONDS	600
#define ASIDE		"new"

void notes_open(const char *dir)
{
	umask(022);
	if (chdir(dir) || (mkdir(DELETED_DIR, 0755) && errno != EEXIST))
		die("cannot keep notes in %s: %m; make that folder, for this user", dir);
}

void notes_write(const char *name, const char *text)
{
	FILE *file = fopen(ASIDE, "we");

	if (!file || fputs(text, file) < 0 || fclose(file) || rename(ASIDE, name))
		die("cannot write the note %s: %m; make room in /run", name);
}

void notes_mark_deleted(const char *uid)
{
	char *path __free(malloc) = xasprintf(DELETED_DIR "/%s", uid);

	utimensat(AT_FDCWD, uid, NULL, 0);
	rename(uid, path);
}

static void each_older(const char *path, time_t time, void (*act)(const char *uid))
{
	DIR *dir __free(dir) = opendir(path);
	const struct dirent *entry;
	struct stat status;

	while (dir && (entry = readdir(dir))) {
		if (is_pod_uid(entry->d_name) && !fstatat(dirfd(dir), entry->d_name, &status, 0) &&
		    status.st_mtime < time)
			act(entry->d_name);
	}
}

void notes_mark_unseen(time_t time)
{
	each_older(".", time, notes_mark_deleted);
}

static void remove_deleted(const char *uid)
{
	char *path __free(malloc) = xasprintf(DELETED_DIR "/%s", uid);

	unlink(path);
}

void notes_expire(void)
{
	each_older(DELETED_DIR, time(NULL) - KEPT_SECONDS, remove_deleted);
}
