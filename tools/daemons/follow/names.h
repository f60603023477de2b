/* SPDX-License-Identifier: GPL-2.0-only */
/* The names by which people know workloads. All of them are untrusted text. */
#ifndef AET_FOLLOW_NAMES_H
#define AET_FOLLOW_NAMES_H

#include "lib/workload/workload.h"
#include "lineage.h"

/* From its path alone. Returns whether there is more to look up. */
bool identity_guess(struct workload *identity, const struct ancestor *workload, const char *cgroup);
/* From its manager's files, which may come late. Returns whether they were there. */
bool identity_look_up(struct workload *identity, const struct ancestor *workload, const char *root,
		      const char *cgroup);

#endif
