// SPDX-License-Identifier: GPL-2.0-only
/*
 * Learning a group's RMID, which resctrl does not tell.
 *
 * A task's RMID is in its task_struct. So we move a token into the group, look,
 * and move it back. The token is a parked kernel thread: it never runs, and the
 * group is charged nothing for it.
 *
 * Any program may move the token too, between our move and our look. So what we
 * see counts only if no other group could have it, or if resctrl confirms it.
 */
#include <linux/kthread.h>
#include <linux/sched.h>
#include <linux/uio.h>

#include "books/probe.h"

/*
 * A program that moves every task that it sees takes turns with us at resctrl's
 * mutex, and can then spoil nine tries in ten. To give up costs a group some counts.
 */
#define MAX_TRIES 1000

static int never_run(void *unused)
{
	return 0;
}

/* A program that has found the old token does not know the new one's PID. */
static int renew_token(struct aet_probe *probe)
{
	struct task_struct *token = kthread_create(never_run, NULL, "aet-rmid-probe");
	struct task_struct *old;

	if (IS_ERR(token))
		return PTR_ERR(token);
	kthread_park(token);
	mutex_lock(&probe->lock);
	old = probe->token;
	WRITE_ONCE(probe->token, token);
	mutex_unlock(&probe->lock);
	if (old)
		kthread_stop(old);
	return 0;
}

/* @probe is zeroed. */
int aet_probe_init(struct aet_probe *probe, struct aet_books *books)
{
	mutex_init(&probe->lock);
	probe->books = books;
	return renew_token(probe);
}

void aet_probe_destroy(struct aet_probe *probe)
{
	if (probe->token)
		kthread_stop(probe->token);
}

/* Not kernel_write(), whose freeze protection belongs outside a directory's lock. */
static int move_token(struct task_struct *token, struct file *tasks)
{
	char pid[16];
	struct kvec text = { pid, scnprintf(pid, sizeof(pid), "%d", token->pid) };
	struct iov_iter from;
	struct kiocb iocb;
	ssize_t written;

	init_sync_kiocb(&iocb, tasks);
	iov_iter_kvec(&from, ITER_SOURCE, &text, 1, text.iov_len);
	written = tasks->f_op->write_iter(&iocb, &from);
	/* A monitor group takes tasks only from its control group, where we had put it. */
	if (written == -EINVAL)
		return -EAGAIN;
	return written < 0 ? written : 0;
}

/* 0 if the group's list of tasks had @token while that had @rmid, and -EAGAIN if not. */
static int find_token(struct task_struct *token, u32 rmid, struct file *tasks)
{
	loff_t position = 0;
	char text[128];
	ssize_t length;
	pid_t pid = 0;

	/* The first read makes the whole list, so a later move does not matter. */
	length = kernel_read(tasks, text, sizeof(text), &position);
	if (READ_ONCE(token->rmid) != rmid)
		return -EAGAIN;
	for (; length > 0; length = kernel_read(tasks, text, sizeof(text), &position)) {
		for (const char *c = text; c < text + length; c++) {
			if (*c == '\n' && pid == token->pid)
				return 0;
			pid = *c == '\n' ? 0 : 10 * pid + *c - '0';
		}
	}
	return length ?: -EAGAIN;
}

/* 0 if @rmid, which the token was just seen to have, is that of the group in question. */
static int confirm(struct aet_probe *probe, const struct aet_question *question, u32 rmid)
{
	struct aet_group *holder;
	bool is_childs, is_free;

	if (!rmid)
		return -EAGAIN;
	if (rmid >= probe->books->machine->config.cpu_rmids)
		return -ERANGE;
	holder = aet_books_get_holder(probe->books, rmid);
	is_free = !holder;
	is_childs = holder && question->group && READ_ONCE(holder->parent) == question->group;
	aet_group_put(holder);

	if (is_free && question->only_unknown)
		return 0;
	/* A control group lists the tasks of its monitor groups too. */
	if (is_childs)
		return -EAGAIN;
	/* A holder may be gone, with the news of that still on its way. */
	return find_token(probe->token, rmid, question->tasks);
}

static int try_once(struct aet_probe *probe, const struct aet_question *question)
{
	struct file *parent = question->parent;
	int err = 0;
	u32 rmid;

	mutex_lock(&probe->lock);
	if (parent && (parent != probe->root || READ_ONCE(probe->token->closid)))
		err = move_token(probe->token, parent);
	err = err ?: move_token(probe->token, question->tasks);
	rmid = READ_ONCE(probe->token->rmid);
	err = err ?: confirm(probe, question, rmid);
	move_token(probe->token, probe->root);
	mutex_unlock(&probe->lock);
	return err ?: rmid;
}

/*
 * The RMID, or a negative error. For kernel workers: resctrl reads a PID in the
 * writer's namespace. It looks up no name, so resctrl's directories may be locked.
 */
int aet_probe_rmid(struct aet_probe *probe, const struct aet_question *question)
{
	int rmid = try_once(probe, question);

	for (int tries = 1; rmid == -EAGAIN && tries < MAX_TRIES; tries++)
		rmid = renew_token(probe) ?: try_once(probe, question);
	return rmid;
}
