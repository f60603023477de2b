// SPDX-License-Identifier: GPL-2.0-only
/*
 * Learning a group's RMID, which resctrl does not tell.
 *
 * A task's RMID is in its task_struct. So we move a token into the group, look,
 * and move it back. The token is a parked kernel thread: it never runs, and the
 * group is charged nothing for it.
 */
#include <linux/completion.h>
#include <linux/kthread.h>
#include <linux/sched.h>
#include <linux/workqueue.h>

#include "books/probe.h"

struct probe {
	struct work_struct work;
	struct completion done;
	struct task_struct *token;
	struct file *root, *parent, *group;
	int result;
};

static int never_run(void *unused)
{
	return 0;
}

/* End it with kthread_stop(). */
struct task_struct *aet_probe_create_token(void)
{
	struct task_struct *token = kthread_create(never_run, NULL, "aet-rmid-probe");

	if (!IS_ERR(token))
		kthread_park(token);
	return token;
}

/* Returns the token's new RMID. */
static int move_token(struct task_struct *token, struct file *tasks)
{
	char pid[16];
	size_t length = scnprintf(pid, sizeof(pid), "%d", token->pid);
	loff_t position = 0;
	ssize_t written = kernel_write(tasks, pid, length, &position);

	return written < 0 ? written : READ_ONCE(token->rmid);
}

static void probe_work(struct work_struct *work)
{
	struct probe *probe = container_of(work, struct probe, work);
	int parent_rmid = 0, rmid;

	/* resctrl moves a task to a monitor group only from its control group. */
	if (probe->parent && (probe->parent != probe->root || READ_ONCE(probe->token->closid)))
		parent_rmid = move_token(probe->token, probe->parent);
	rmid = parent_rmid < 0 ? parent_rmid : move_token(probe->token, probe->group);
	move_token(probe->token, probe->root);

	/* A group that is removed meanwhile hands the token to its parent, or to the root. */
	probe->result = rmid == 0 || (rmid > 0 && rmid == parent_rmid) ? -ENOENT : rmid;
	complete(&probe->done);
}

/**
 * aet_probe_rmid() - find the RMID of a group other than the root
 * @token: not in use by another call
 * @root: the root's tasks file, open for writing
 * @parent: that of a monitor group's control group, else NULL
 * @group: the group's own
 *
 * This looks up no name, so the caller may hold locks on resctrl's directories.
 *
 * Return: the RMID, or a negative error.
 */
int aet_probe_rmid(struct task_struct *token, struct file *root, struct file *parent,
		   struct file *group)
{
	struct probe probe = { .token = token, .root = root, .parent = parent, .group = group };

	/* resctrl reads a PID in the writer's namespace, which must be the token's. */
	init_completion(&probe.done);
	INIT_WORK_ONSTACK(&probe.work, probe_work);
	queue_work(system_highpri_wq, &probe.work);
	wait_for_completion(&probe.done);
	destroy_work_on_stack(&probe.work);
	return probe.result;
}
