// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <fts.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "task.h"
#include "util.h"

/* In the flags of /proc/PID/stat. */
#define PF_EXITING 0x4

void tids_add(struct tids *tids, pid_t tid)
{
	*(pid_t *)append(&tids->all, &tids->count, sizeof(tid)) = tid;
}

void tids_add_text(struct tids *tids, char *text)
{
	for (char *rest = text; rest;) {
		pid_t tid = atoi(strsep(&rest, "\n "));

		/* A task of another PID namespace can show as 0. */
		if (tid > 0)
			tids_add(tids, tid);
	}
	free(text);
}

static int compare_tids(const void *a, const void *b)
{
	return *(const pid_t *)a - *(const pid_t *)b;
}

void tids_sort(struct tids *tids)
{
	if (tids->count)
		qsort(tids->all, tids->count, sizeof(pid_t), compare_tids);
}

bool tids_have(const struct tids *tids, pid_t tid)
{
	return tids->count && bsearch(&tid, tids->all, tids->count, sizeof(tid), compare_tids);
}

void free_tids(struct tids *tids)
{
	free(tids->all);
	*tids = (struct tids){};
}

static void add_process(pid_t pid, struct tids *threads, struct tids *processes)
{
	char *path __free(malloc) = xasprintf("/proc/%d/task", pid);
	DIR *dir = opendir(path);
	struct dirent *entry;

	while (dir && (entry = readdir(dir))) {
		pid_t tid = atoi(entry->d_name);

		if (!tid)
			continue;
		tids_add(threads, tid);
		tids_add_text(processes, read_file("%s/%d/children", path, tid));
	}
	if (dir)
		closedir(dir);
}

void tids_add_trees(struct tids *threads, const struct tids *roots)
{
	struct tids processes __free(tids) = {};

	for (size_t i = 0; i < roots->count; i++)
		tids_add(&processes, roots->all[i]);
	for (size_t i = 0; i < processes.count; i++) {
		if (processes.all[i] != getpid())
			add_process(processes.all[i], threads, &processes);
	}
}

void tids_add_cgroup(struct tids *threads, const char *dir)
{
	char *const roots[] = { (char *)dir, NULL };
	FTS *tree = allocated(fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL));
	FTSENT *entry;

	while ((entry = fts_read(tree))) {
		if (entry->fts_info == FTS_D)
			tids_add_text(threads, read_file("%s/cgroup.threads", entry->fts_path));
	}
	fts_close(tree);
}

char *cgroup_root(void)
{
	FILE *table = setmntent("/proc/self/mounts", "re");
	struct mntent *entry;
	char *root = NULL;

	while (table && !root && (entry = getmntent(table))) {
		if (!strcmp(entry->mnt_type, "cgroup2"))
			root = xstrdup(entry->mnt_dir);
	}
	if (table)
		endmntent(table);
	return root;
}

bool task_read(pid_t tid, struct task *task)
{
	char *text __free(malloc) = read_file("/proc/%d/stat", tid);
	/* The name before it can hold anything. */
	const char *end = text ? strrchr(text, ')') : NULL;
	__u64 user, system;
	unsigned int flags;

	if (!end || sscanf(end, ") %*c %d %*s %*s %*s %*s %u %*s %*s %*s %*s %*s %*s %llu %llu",
			   &task->parent, &flags, &user, &system) != 4)
		return false;
	task->exiting = flags & PF_EXITING;
	task->reaped_ns = (user + system) * (NSEC_PER_SEC / sysconf(_SC_CLK_TCK));
	return true;
}

pid_t task_process(pid_t tid)
{
	char *text __free(malloc) = read_file("/proc/%d/status", tid);
	const char *line = text ? strstr(text, "\nTgid:") : NULL;

	return line ? atoi(line + strlen("\nTgid:")) : 0;
}

bool process_cpu_time(pid_t pid, __u64 *ns)
{
	struct timespec time;
	clockid_t clock;

	if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &time))
		return false;
	*ns = time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
	return true;
}
