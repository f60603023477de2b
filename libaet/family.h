/* SPDX-License-Identifier: MIT */
/*
 * This process's threads and descendants, and their CPU time. Two looks at them show whether
 * work was handed to some that a measurement does not count, such as the workers of a pool.
 */
#ifndef LIBAET_FAMILY_H
#define LIBAET_FAMILY_H

#include "task.h"

enum place {
	PLACE_COUNTED,	/* in the measurement's groups */
	PLACE_OTHER,	/* in those of another measurement of this process */
	PLACE_OUTSIDE,
};

/* A thread of this process, or the whole of a descendant process. */
struct member {
	pid_t id;
	bool is_process;
	bool running;
	enum place place;	/* for the caller to fill in */
	__u64 cpu_ns;
};

struct family {
	struct member *all;	/* sorted by id */
	size_t count;
	__u64 cpu_ns;		/* with that of members that have ended */
};

/* What the measurement had between the two looks. */
struct measured {
	__u64 elapsed_ns, cpu_ns;
	const struct tids *excused;	/* members that are known to work for others, or for it */
};

int family_read(struct family *family);
void free_family(struct family *family);
/* Whether members that it does not count did enough work to spoil the measurement. */
bool family_worked_outside(const struct family *before, const struct family *after,
			   struct measured measured);

#endif
