/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A workload is a set of attributes. Their one table drives the daemon's records, the history,
 * filters, --by, columns and labels, so a new attribute is a row there and its source.
 */
#ifndef AET_WORKLOAD_H
#define AET_WORKLOAD_H

#include "lib/table/table.h"

#define IDLE_NAME "(idle)"
/* In the record of a group that several workloads are in. No account has it. */
#define POOL_KIND "pool"

enum attribute {
	ATTR_KIND,
	ATTR_NAME,
	ATTR_USER,
	ATTR_NAMESPACE,
	ATTR_POD,
	ATTR_CONTAINER,
	ATTR_CGROUP,
	ATTR_RUNTIME,
	ATTR_GUEST,
	ATTR_SLICE,
	ATTR_PROJECT,
	ATTR_ACCOUNT,
	ATTR_LABELS,
	ATTR_STARTED,
	ATTR_CONTROLLER,
	ATTR_CPUS,
	NR_ATTRIBUTES
};

struct attribute_info {
	const char *name;	/* in records, the history, options, columns and JSON */
	const char *label;	/* for Prometheus, or NULL for none */
	bool identifies;	/* workloads that differ in it never share a row of a bill */
	const char *help;
};

extern const struct attribute_info attributes[NR_ATTRIBUTES];

/* Its values are untrusted bytes, and its own. One that is all zero has none. */
struct workload {
	char *values[NR_ATTRIBUTES];
};

/* In any letter case. -1 if there is none of that name. */
int attribute_find(const char *name);
/* For a table, which has it by default in those @formats. */
struct column attribute_column(enum attribute attribute, unsigned int formats);

/* "" if it does not apply, or is not known. */
static inline const char *workload_get(const struct workload *workload, enum attribute attribute)
{
	return workload->values[attribute] ?: "";
}

static inline bool workload_is(const struct workload *workload, const char *kind)
{
	return !strcmp(workload_get(workload, ATTR_KIND), kind);
}

__printf(3, 4) void workload_set(struct workload *workload, enum attribute attribute,
				 const char *format, ...);
/* One that has nothing else. */
struct workload workload_named(const char *kind, const char *name);
struct workload workload_copy(const struct workload *workload);
void free_workload(struct workload *workload);

/* Whether they agree in all that identifies them. */
bool workload_is_same(const struct workload *a, const struct workload *b);
/* Whether they agree in everything. */
bool workload_is_equal(const struct workload *a, const struct workload *b);
/* Whether it has a value that the shell @pattern matches. A name may have "KIND:" before it. */
bool workload_matches(const struct workload *workload, enum attribute attribute,
		      const char *pattern);

/* The record that aet follow keeps for the group at @path. A failure is libaet's. */
int workload_read(const char *path, struct workload *workload);
int workload_write(const char *path, const struct workload *workload);

#endif
