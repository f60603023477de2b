/* SPDX-License-Identifier: GPL-2.0-only */
/* The names by which people know workloads. All of them are untrusted text. */
#ifndef AET_FOLLOW_NAMES_H
#define AET_FOLLOW_NAMES_H

#include "lineage.h"

/* Longer ones are cut. */
#define NAME_SIZE 256

struct identity {
	char name[2 * NAME_SIZE], user[NAME_SIZE];
	char pod_namespace[NAME_SIZE], pod[NAME_SIZE], container[NAME_SIZE];
};

/* The word that users see for it. */
const char *kind_name(enum kind kind);
/* From its path alone. Returns whether there is more to look up. */
bool identity_guess(struct identity *identity, const struct ancestor *workload, const char *cgroup);
/* From its manager's files, which may come late. Returns whether they were there. */
bool identity_look_up(struct identity *identity, const struct ancestor *workload, const char *root,
		      const char *cgroup);

#endif
