/* SPDX-License-Identifier: MIT */
/* Which group a thread is in, and moving it. Any thread can be gone at any time. */
#ifndef LIBAET_TASK_H
#define LIBAET_TASK_H

#include "context.h"

struct tids {
	pid_t *all;
	size_t count;
};

static inline void free_tids(struct tids *tids)
{
	free(tids->all);
}

/* Give the array to the caller, and return its length. */
int tids_hand_over(struct tids *tids, pid_t **result);
int tids_add(struct tids *tids, pid_t tid);
/* Add the numbers in @text, which may be NULL. */
int tids_add_text(struct tids *tids, const char *text);
/* Add the threads of a process. One that is gone has none. */
int tids_add_threads(struct tids *tids, pid_t pid);
bool tids_have(const struct tids *tids, pid_t tid);
void tids_sort(struct tids *tids);
/* Add the threads of a group and its monitor groups. One that is gone has none. */
int group_read_tasks(const struct aet *aet, const char *path, struct tids *tids);
/* A monitor group takes only threads of its own control group. */
int group_add_task(const struct aet *aet, const char *path, pid_t tid);
/* The same, for a thread that "aet follow" may be about to move too. */
int group_take_task(const struct aet *aet, const char *path, pid_t tid);

#endif
