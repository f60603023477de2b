/* SPDX-License-Identifier: GPL-2.0-only */
/* A workload's seats, and who is credited when one changes its group. No task is moved here. */
#ifndef AET_FOLLOW_SEATS_H
#define AET_FOLLOW_SEATS_H

#include "follower.h"

/* The workload's in the control group at that path. It is added if need be, and has a group. */
struct seat *seat_get(struct follower *follower, struct followed *workload, const char *control);
/* From now on it is in @group, which may be NULL. */
void seat_set_group(struct follower *follower, struct seat *seat, struct group *group);
void seat_drop(struct follower *follower, struct seat *seat);
/* Tell the policies of a change in its tenant, or in whether it is held. */
void seats_update(struct followed *workload);
/* End the workloads that have had no tasks for long enough. Returns when there is more to do. */
__u64 seats_end_workloads(struct follower *follower);

#endif
