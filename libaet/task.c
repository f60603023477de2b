// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "group.h"
#include "path.h"
#include "task.h"

#define MOVES_LOCK_FILE		AET_WORKLOAD_DIR "/moves.lock"
/* A daemon that is stopped must not stop us. */
#define MOVES_LOCK_WAIT_NS	NSEC_PER_SEC

int tids_add(struct tids *tids, pid_t tid)
{
	pid_t *slot = try_append(&tids->all, &tids->count, sizeof(tid));

	if (!slot)
		return no_memory();
	*slot = tid;
	return 0;
}

int tids_add_text(struct tids *tids, const char *text)
{
	int err = 0;

	for (char *end; !err && text; text = *end && end != text ? end : NULL) {
		pid_t tid = strtol(text, &end, 10);

		/* A task of another PID namespace can show as 0. */
		err = tid > 0 ? tids_add(tids, tid) : 0;
	}
	return err;
}

int tids_add_threads(struct tids *tids, pid_t pid)
{
	DIR *dir __free(dir) = NULL;
	struct dirent *entry;
	char path[32];
	int err = 0;

	snprintf(path, sizeof(path), "/proc/%d/task", pid);
	dir = opendir(path);
	while (!err && dir && (entry = readdir(dir)))
		err = tids_add_text(tids, entry->d_name);
	return err;
}

bool tids_have(const struct tids *tids, pid_t tid)
{
	for (size_t i = 0; i < tids->count; i++) {
		if (tids->all[i] == tid)
			return true;
	}
	return false;
}

static int compare_tids(const void *a, const void *b)
{
	return COMPARE(*(const pid_t *)a, *(const pid_t *)b);
}

void tids_sort(struct tids *tids)
{
	if (tids->count)
		qsort(tids->all, tids->count, sizeof(pid_t), compare_tids);
}

int tids_hand_over(struct tids *tids, pid_t **result)
{
	*result = tids->all;
	tids->all = NULL;
	return tids->count;
}

static int no_such_task(pid_t tid)
{
	return fail(ESRCH, "there is no process %d; look it up with ps", tid);
}

int aet_group_of_task(pid_t tid, char *path)
{
	char *text __free(malloc) = tid ? read_file("/proc/%d/cpu_resctrl_groups", tid) :
					  read_file("/proc/thread-self/cpu_resctrl_groups");
	const char *control;
	char *monitor;

	if (!text && tid && (errno == ENOENT || errno == ESRCH))
		return no_such_task(tid);
	if (!text)
		return fail(errno, "cannot read a task's cpu_resctrl_groups in /proc: %m; %s",
			    "run 'aet doctor'");
	/* Only a monitor group's name can have a newline, so the first one ends "res:". */
	monitor = strstr(text, "\nmon:");
	if (!monitor || !starts_with(text, "res:"))
		return fail(EPROTO, "cannot understand cpu_resctrl_groups in /proc; update aet");
	*monitor = '\0';
	monitor += strlen("\nmon:");
	control = text + 4 + (text[4] == '/');
	if (*monitor)
		snprintf(path, AET_PATH_SIZE, "%s%s" MON_GROUPS "%s", *control ? "/" : "", control,
			 monitor);
	else
		snprintf(path, AET_PATH_SIZE, "/%s", control);
	return 0;
}

int group_add_task(const struct aet *aet, const char *path, pid_t tid)
{
	char file[PATH_MAX], number[16];
	int length = sprintf(number, "%d\n", tid);
	int fd = open(group_file(aet, path, "tasks", file), O_WRONLY | O_CLOEXEC);
	int error = fd < 0 || TEMP_FAILURE_RETRY(write(fd, number, length)) < 0 ? errno : 0;
	const char *cure = "run 'aet doctor'";

	if (fd >= 0)
		close(fd);
	if (!error)
		return 0;
	if (error == ESRCH)
		return no_such_task(tid);
	if (error == EPERM || error == EACCES)
		cure = "use sudo";
	else if (error == EINVAL)
		cure = "move it to that control group first";
	errno = error;
	return fail(error, "cannot move task %d to %s: %m; %s", tid ?: gettid(), path, cure);
}

/*
 * The daemon looks where a thread is and then moves it, and would undo a move that came in
 * between. Only root can take its lock. Others' measurements are flagged if this happens.
 */
int group_take_task(const struct aet *aet, const char *path, pid_t tid)
{
	__u64 deadline = clock_ns(CLOCK_MONOTONIC) + MOVES_LOCK_WAIT_NS;
	int lock = open(MOVES_LOCK_FILE, O_RDONLY | O_CLOEXEC), err;

	if (lock < 0)
		return group_add_task(aet, path, tid);
	while (flock(lock, LOCK_EX | LOCK_NB) && clock_ns(CLOCK_MONOTONIC) < deadline)
		sleep_ns(NSEC_PER_MSEC / 10);
	err = group_add_task(aet, path, tid);
	/* A child that another thread has just forked has the descriptor too. */
	flock(lock, LOCK_UN);
	close(lock);
	return err;
}

int group_read_tasks(const struct aet *aet, const char *path, struct tids *tids)
{
	char *text __free(malloc) = read_file("%s%s/tasks", aet->mount, path);

	if (!text && errno != ENOENT && errno != ENODEV)
		return fail(errno, "cannot read the tasks of %s: %m; run 'aet doctor'", path);
	return tids_add_text(tids, text);
}

int aet_group_tasks(const struct aet *aet, const char *path, pid_t **result)
{
	struct tids tids __free(tids) = {}, theirs __free(tids) = {};
	char **children __free(paths) = NULL;
	int err = path_check(path) ?: group_read_tasks(aet, path, &tids);
	size_t kept = 0;

	*result = NULL;
	if (!err && !aet_path_is_monitor(path))
		err = group_list_monitors(aet, path, &children);
	for (size_t i = 0; err >= 0 && children && children[i]; i++)
		err = group_read_tasks(aet, children[i], &theirs);
	if (err < 0)
		return err;
	tids_sort(&theirs);
	for (size_t i = 0; i < tids.count; i++) {
		if (!theirs.count ||
		    !bsearch(&tids.all[i], theirs.all, theirs.count, sizeof(pid_t), compare_tids))
			tids.all[kept++] = tids.all[i];
	}
	tids.count = kept;
	return tids_hand_over(&tids, result);
}
