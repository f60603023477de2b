/* SPDX-License-Identifier: GPL-2.0-only */
/* Threads and processes, as /proc shows them. Any of them can be gone at any time. */
#ifndef AET_TASK_H
#define AET_TASK_H

#include <linux/types.h>
#include <stdbool.h>
#include <sys/types.h>

struct tids {
	pid_t *all;
	size_t count;
};

void tids_add(struct tids *tids, pid_t tid);
/* Add the numbers in @text, which is then freed. It may be NULL. */
void tids_add_text(struct tids *tids, char *text);
void tids_sort(struct tids *tids);
/* Only for a sorted list. */
bool tids_have(const struct tids *tids, pid_t tid);
void free_tids(struct tids *tids);
/* Add the threads of one process, or for 0, the first thread of every process. */
void tids_add_threads(struct tids *threads, pid_t pid);
/* Add the threads of @processes and of all their descendants, but for our own. */
void tids_add_trees(struct tids *threads, const struct tids *processes);
/* Add the threads of the cgroup at @dir and of those below it. */
void tids_add_cgroup(struct tids *threads, const char *dir);
/* The cgroup of a process from that root, to be freed; or NULL. */
char *process_cgroup(pid_t pid);
/* Where cgroup2 is mounted, to be freed; or NULL. */
char *cgroup_root(void);

struct task {
	bool exiting;		/* or a zombie */
	bool in_kernel;		/* a kernel thread */
	pid_t parent;
	__u64 reaped_ns;	/* CPU time of the children that its process has waited for */
};

bool task_read(pid_t tid, struct task *task);
/* The process that a thread belongs to, or 0. */
pid_t task_process(pid_t tid);
/* The CPU time of a process. This is false for a thread that does not lead one. */
bool process_cpu_time(pid_t pid, __u64 *ns);

#endif
