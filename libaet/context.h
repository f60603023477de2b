/* SPDX-License-Identifier: MIT */
#ifndef LIBAET_CONTEXT_H
#define LIBAET_CONTEXT_H

#include "error.h"

/* Below a mount. */
#define INFO_DIR	"/info/PERF_PKG_MON"
/* So that a mount, a group and a file below it fit in PATH_MAX. */
#define MOUNT_SIZE	(PATH_MAX / 2)

struct snapshot;
struct sections;

/* What a reader cares for. A source may leave out the rest. */
struct selection {
	const char *const *events;	/* up to a NULL; or NULL for all */
	bool all_groups;
	char **paths;
	size_t count;
	__u64 *ids;			/* of the first of @paths, as far as they are known */
	size_t nr_ids;
};

/* Where counts come from. */
struct source {
	enum aet_source kind;
	/* Add the events and the rows to an empty snapshot. */
	int (*read)(const struct aet *aet, const struct selection *selection,
		    struct snapshot *snapshot);
};

extern const struct source source_aetfs, source_linux;

/* Only @sections changes. Nothing else is kept open, so the mount can be unmounted. */
struct aet {
	struct aet_info info;
	const struct source *source;
	char mount[MOUNT_SIZE];
	bool totals;	/* the counter files hold totals: aetfs without "raw" */
	struct sections *sections;	/* atomic */
};

/* Unless they are to be @whole, they have only their names and packages. */
int regions_read(struct aet_regions **regions, bool whole);
void sections_close(struct sections *sections);

#endif
