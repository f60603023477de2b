/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The workloads that rows refer to by number. A number stands for one set of attributes for
 * good, so a workload whose attributes change has several: compare with workload_is_same().
 */
#ifndef AET_HISTORY_ROSTER_H
#define AET_HISTORY_ROSTER_H

#include "entrant.h"
#include "history.h"

/* Workloads are stored so many together. */
#define BLOCK_LINES 128

/* With every attribute but its cgroup. To be freed. */
struct workload history_workload(struct history *history, __s64 number);
/* For a file: shorten a period to days (in UTC) that include all use under that @name. */
void history_narrow(struct history *history, const char *name, __s64 *since, __s64 *until);

/* As it is stored, until the next call; "" if the number is not in use. */
const char *roster_line(struct history *history, __u64 number);
/* One more than the highest number. */
__s64 roster_count(struct history *history);

/* The rest is for this folder. */

/* Its number, which is new if need be, and is noted as in use from @since to @until. */
__s64 roster_enter(struct history *history, struct entrant *entrant, __s64 since, __s64 until);
/* Give it a @number that is higher than any so far. */
void roster_append(struct history *history, __s64 number, const struct workload *workload,
		   __s64 since, __s64 until);
/* Before a commit. */
void roster_flush(struct history *history);
/* Remove the workloads that were last in use before @time. */
void roster_prune(struct history *history, __s64 time);
/* Drop what is kept in memory, as after a rollback. */
void roster_forget(struct history *history);

#endif
