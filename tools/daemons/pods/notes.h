/* SPDX-License-Identifier: GPL-2.0-only */
/* The folder of notes, which is the working directory. All that aet-pods remembers is there. */
#ifndef AET_PODS_NOTES_H
#define AET_PODS_NOTES_H

#include "lib/workload/pods.h"

void notes_open(const char *dir);
/* Replace a file, so that no reader sees half of it. */
void notes_write(const char *name, const char *text);
void notes_mark_deleted(const char *uid);
/* The pods whose notes were last written before @time have been deleted. */
void notes_mark_unseen(time_t time);
/* Remove those of pods that were deleted long enough ago. */
void notes_expire(void);

#endif
