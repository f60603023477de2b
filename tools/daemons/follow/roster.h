/* SPDX-License-Identifier: GPL-2.0-only */
/* The workloads and their accounts, from their first task until they are forgotten. */
#ifndef AET_FOLLOW_ROSTER_H
#define AET_FOLLOW_ROSTER_H

#include "follower.h"

/* The workload that has not ended and has that key; or NULL. */
struct followed *roster_find(const struct follower *follower, const char *key);
/* It is added if need be, and then has no account. The identity may be taken over. */
struct followed *roster_get(struct follower *follower, struct identity *identity);
/* An empty one, with an id that no other has had. */
struct tally_account roster_new_account(struct follower *follower);
/* Give it an account, unless it has one. */
void roster_open(struct follower *follower, struct followed *workload);
/* An account from before our time. It has ended if it says so, or if its key is empty or taken. */
struct followed *roster_inherit(struct follower *follower, const struct tally_account *account,
				const char *key, const char *tenant, struct workload workload);
/* It is to be published. */
void roster_touch(struct follower *follower, struct followed *workload);
void roster_credit(struct follower *follower, struct followed *workload, size_t package,
		   struct aet_count count, bool is_estimated);

/* Move it to one of the follower's stages, or for NULL, back to life. */
void roster_stage(struct followed *workload, struct workloads *stage);
/* It has no cgroup and no seat any more. This frees one that never had an account. */
void roster_end(struct follower *follower, struct followed *workload);
/* End its account, and go on in a new one as @workload->renamed. */
void roster_rename(struct follower *follower, struct followed *workload);
/* Fold the ended workloads that nobody needs any more into AET_REMOVED_ID's account. */
void roster_forget(struct follower *follower);

#endif
