// SPDX-License-Identifier: GPL-2.0-only
#include <poll.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cli/error.h"
#include "target-pid.h"

struct process {
	pid_t pid;
	int pidfd;	/* -1 once it has ended */
};

static void watch_process(struct target *target, pid_t pid)
{
	struct process *process = &target->processes[target->nr_alive++];
	struct epoll_event event = { .events = EPOLLIN, .data.ptr = process };
	struct pollfd end = { .events = POLLIN };
	pid_t leader = task_process(pid);

	if (!leader)
		die("there is no process %d; look it up with ps", pid);
	if (leader != pid)
		die("%d is a thread of process %d; use -p %d", pid, leader, leader);
	process->pid = pid;
	process->pidfd = syscall(SYS_pidfd_open, pid, 0);
	if (process->pidfd < 0 || epoll_ctl(target->wake_fd, EPOLL_CTL_ADD, process->pidfd, &event))
		die("cannot watch process %d: %m; look it up with ps", pid);
	/* Its first thread can be a zombie while others run, so its state would not tell. */
	end.fd = process->pidfd;
	if (poll(&end, 1, 0) > 0)
		die("there is no process %d any more: it has ended, and awaits its parent; %s", pid,
		    "look it up with ps");
}

static void open_processes(struct target *target)
{
	const struct options *options = &target->session->options;

	if (access("/proc/thread-self/children", R_OK))
		die("this kernel lists no children (CONFIG_PROC_CHILDREN); use --cgroup");
	target->wake_fd = epoll_create1(EPOLL_CLOEXEC);
	target->processes = xcalloc(options->pids.count, sizeof(*target->processes));
	for (size_t i = 0; i < options->pids.count; i++)
		watch_process(target, options->pids.all[i]);
	report_add_series(&target->session->report, xstrdup(options->targets[0]));
}

static void list_trees(struct target *target, struct tids *threads)
{
	struct tids alive __free(tids) = {};
	struct epoll_event event;

	while (epoll_wait(target->wake_fd, &event, 1, 0) > 0) {
		struct process *process = event.data.ptr;

		close(process->pidfd);
		process->pidfd = -1;
		target->nr_alive--;
	}
	for (size_t i = 0; i < target->session->options.pids.count; i++) {
		if (target->processes[i].pidfd >= 0)
			tids_add(&alive, target->processes[i].pid);
	}
	tids_add_trees(threads, &alive);
}

static bool all_have_ended(const struct target *target)
{
	return !target->nr_alive;
}

const struct target_kind pid_target = {
	.period_ns = NSEC_PER_SEC, .open = open_processes, .list = list_trees,
	.has_ended = all_have_ended,
};
