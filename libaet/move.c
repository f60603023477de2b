// SPDX-License-Identifier: MIT
/* Moving a thread for good, rather than for a measurement. */
#include "path.h"
#include "task.h"
#include "temporary.h"

int aet_group_join(const struct aet *aet, const char *path, pid_t tid)
{
	char from[AET_PATH_SIZE], from_control[AET_PATH_SIZE], control[AET_PATH_SIZE];
	int err = path_check(path) ?: aet_group_of_task(tid, from);

	if (err || !strcmp(from, path))
		return err;
	temporary_note_departure(aet, from, path);
	aet_path_control(from, from_control);
	aet_path_control(path, control);
	if (strcmp(from_control, control))
		err = group_add_task(aet, control, tid);
	return err ?: group_take_task(aet, path, tid);
}

int aet_group_move(const struct aet *aet, pid_t tid, const char *from, const char *to)
{
	char path[AET_PATH_SIZE];
	int err = path_check(to) ?: aet_group_of_task(tid, path);

	if (!err && strcmp(path, from))
		return fail(EAGAIN, "task %d has gone to %s meanwhile; look again", tid, path);
	return err ?: group_add_task(aet, to, tid);
}
