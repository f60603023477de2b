/* SPDX-License-Identifier: GPL-2.0-only */
/* What is known of the workload that a cgroup is a part of. */
#ifndef AET_RUNTIME_IDENTITY_H
#define AET_RUNTIME_IDENTITY_H

#include <sys/types.h>

#include "lib/workload/workload.h"

/* The tenant of all that is the machine's own: services, scopes and the kernel. */
#define TENANT_HOST	"host"
#define DEFAULT_LABELS	"owner,customer,team"
/* Longer values of an attribute are cut. */
#define MAX_VALUE	4096

/* Where to look. It is only read, so threads can share it. */
struct host {
	const char *root;	/* put before every path, /proc's too: "" but in tests */
	const char *cgroups;	/* where cgroup2 is mounted, @root included */
	const char *labels;	/* the keys of those to keep, with commas; NULL for the default */
};

/* Its texts are its own. */
struct identity {
	/* The same for all parts of one workload, and for no other. No look-up changes it. */
	char *key;
	/*
	 * TENANT_HOST, "user:UID", "namespace:NAME", or the key of a guest or a container. A pod
	 * or a job is a tenant by itself until a look-up has found whose it is.
	 */
	char *tenant;
	/*
	 * The cgroup at which this part starts: the one asked about, or an ancestor. Those below
	 * can be of other workloads, as a pod's containers are.
	 */
	char *part;
	/* If a user without privileges can make any number of these, that user's cgroup. */
	char *maker;
	/* The part only serves the workload, as conmon does. Another part's identity is better. */
	bool is_helper;
	bool has_look_up;
	struct workload workload;

	/* The rest is for the runtimes. */
	const struct runtime *runtime;
	char *id;		/* the runtime's own for it */
	uid_t uid;		/* of @maker, or 0 */
};

/* What a look-up returns. */
enum {
	LOOK_UP_COMPLETE = BIT(0),	/* without it, try again soon: files can come late */
	LOOK_UP_REPEAT = BIT(1),	/* it can be renamed or resized while it runs */
	LOOK_UP_AWAITED = BIT(2),	/* what is missing can come even after its end */
};

struct identity identity_copy(const struct identity *identity);
void free_identity(struct identity *identity);
/* A @value that is NULL or empty changes nothing. Returns whether it was neither. */
bool identity_learn(struct identity *identity, enum attribute attribute, const char *value);
/* Take over what an earlier daemon's @record knew. */
void identity_adopt(struct identity *identity, const struct workload *record);
/* Replace one of its texts. */
__printf(2, 3) void identity_set(char **text, const char *format, ...);

#endif
