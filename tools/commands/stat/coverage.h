/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How much of a cgroup's CPU time was spent in our groups. A task that enters the
 * cgroup from outside runs unmeasured until we see it, and a short one may never be seen.
 */
#ifndef AET_STAT_COVERAGE_H
#define AET_STAT_COVERAGE_H

#include "lib/base/task.h"

/* CPU time, in nanoseconds. */
struct cpu_times {
	__u64 covered;	/* of the tasks in our groups */
	__u64 used;	/* of the cgroup */
};

struct coverage {
	int error;		/* the errno that keeps us from knowing, or 0 */

	struct cpu_times times;	/* without the clocks that are open */
	int *clocks;
	size_t nr_clocks;
	__u64 usage_ns;		/* cpu.stat's last reading */
	ino_t cgroup;		/* its directory then, or 0 before the first */
};

/* Say that a thread has just been moved to our groups. */
void coverage_arrival(struct coverage *coverage, pid_t tid);
/* Call this after each pass over cgroup @dir, with the threads that are in our groups. */
void coverage_update(struct coverage *coverage, const char *dir, const struct tids *ours,
		     bool some_left);
/* Since the first update. */
struct cpu_times coverage_read(const struct coverage *coverage);
void free_coverage(struct coverage *coverage);

/* From 0 to 100. */
double coverage_percent(struct cpu_times times);
/* Whether more was missed than the two clocks' disagreement explains. */
bool coverage_is_poor(struct cpu_times times);

#endif
