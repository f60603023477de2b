// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <fts.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "task.h"
#include "base.h"

/* In the flags of /proc/PID/stat. */
#define PF_EXITING	0x4
#define PF_KTHREAD	0x200000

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

void tids_add_threads(struct tids *threads, pid_t pid)
{
	char *path __free(malloc) = pid ? xasprintf("/proc/%d/task", pid) : xstrdup("/proc");
	DIR *dir = opendir(path);
	struct dirent *entry;

	while (dir && (entry = readdir(dir))) {
		if (atoi(entry->d_name))
			tids_add(threads, atoi(entry->d_name));
	}
	if (dir)
		closedir(dir);
}

static void add_process(pid_t pid, struct tids *threads, struct tids *processes)
{
	size_t first = threads->count;

	tids_add_threads(threads, pid);
	for (size_t i = first; i < threads->count; i++)
		tids_add_text(processes,
			      read_file("/proc/%d/task/%d/children", pid, threads->all[i]));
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

char *process_cgroup(pid_t pid)
{
	char *text __free(malloc) = read_file("/proc/%d/cgroup", pid);

	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		if (!strncmp(line, "0::", 3))
			return xstrdup(line + 3);
	}
	return NULL;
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
	task->in_kernel = flags & PF_KTHREAD;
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
