// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each thread's RMID and cgroup; see uapi/aet_threads.h. The pass goes by id through
 * the caller's PID namespace, as /proc does. So it can let go of RCU after each
 * thread and go on from there, and it needs no lock and no memory.
 */
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>
#include <linux/uaccess.h>

#include "aetfs/threads.h"

/* False if there is no thread to show: an id can outlive its thread, as a session's. */
static bool describe(const struct aet_probe *probe, struct pid *pid, struct aet_thread *thread)
{
	struct task_struct *task = pid_task(pid, PIDTYPE_PID);
	unsigned int flags;

	if (!task || task == READ_ONCE(probe->token))
		return false;
	flags = READ_ONCE(task->flags);
	*thread = (struct aet_thread){
		.tid = pid_vnr(pid),
		.pid = task_tgid_vnr(task),
		.rmid = READ_ONCE(task->rmid),
		.flags = flags & PF_KTHREAD ? AET_THREAD_KERNEL : 0,
		.cgroup = compat_task_cgroup_id(task),
		.cpu_ns = READ_ONCE(task->se.sum_exec_runtime),
	};
	/* One that was reaped just now has no process any more. */
	return !(flags & PF_EXITING) && thread->pid;
}

long aetfs_list_threads(const struct aet_probe *probe, const struct aet_thread_query __user *from)
{
	struct pid_namespace *ns = task_active_pid_ns(current);
	struct aet_thread __user *to;
	struct aet_thread_query query;
	long count = 0;

	/* With this, the caller could read and write every group's list of tasks anyway. */
	if (!capable(CAP_DAC_OVERRIDE))
		return -EPERM;
	if (copy_from_user(&query, from, sizeof(query)))
		return -EFAULT;
	if (!query.room || query.after < 0 || query.after > PID_MAX_LIMIT)
		return -EINVAL;
	to = u64_to_user_ptr(query.threads);

	for (int id = query.after + 1; count < query.room; id++) {
		struct aet_thread thread;
		struct pid *pid;
		bool shown;

		rcu_read_lock();
		/* find_ge_pid() does the same, but was not exported before Linux 6.0. */
		pid = idr_get_next(&ns->idr, &id);
		shown = pid && describe(probe, pid, &thread);
		rcu_read_unlock();
		if (!pid)
			break;
		if (shown && copy_to_user(to + count++, &thread, sizeof(thread)))
			return -EFAULT;
		if (fatal_signal_pending(current))
			return -EINTR;
		cond_resched();
	}
	return count;
}
