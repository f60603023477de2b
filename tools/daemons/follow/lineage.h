/* SPDX-License-Identifier: GPL-2.0-only */
/* Which workloads a cgroup belongs to, going by its path. */
#ifndef AET_FOLLOW_LINEAGE_H
#define AET_FOLLOW_LINEAGE_H

#include "lib/base/base.h"

/* What lies deeper belongs to its ancestor at this depth. */
#define MAX_LINEAGE	16
#define CONTAINER_ID_LENGTH 64

enum kind {
	KIND_KERNEL,
	KIND_OTHER,		/* the root cgroup */
	KIND_SLICE,		/* it holds workloads, and is one only for what it has itself */
	KIND_CGROUP,
	KIND_SERVICE,
	KIND_SCOPE,
	KIND_USER,
	KIND_DOCKER,
	KIND_PODMAN,
	KIND_LXC,
	KIND_POD,
	KIND_POD_CONTAINER,
	KIND_JOB,
	KIND_VM,
	NR_KINDS
};

struct ancestor {
	enum kind kind;
	size_t length;	/* of its path, with which the cgroup's starts */
	uid_t tenant;	/* the user who could make any number of these, or 0 */
};

struct lineage {
	struct ancestor all[MAX_LINEAGE];	/* from the root; the last one is billed */
	size_t count;
};

/* @root is where cgroup2 is mounted. */
void lineage_of(const char *root, const char *cgroup, struct lineage *lineage);

/* Where a container's id starts in the last name of its cgroup, or NULL. */
const char *container_id_in(const char *name);
/* The same for a pod's UID. */
const char *pod_uid_in(const char *name);

#endif
