/* SPDX-License-Identifier: GPL-2.0-only */
/* What is running already: processes, a cgroup, resctrl groups or the whole machine. */
#ifndef AET_STAT_TARGET_H
#define AET_STAT_TARGET_H

#include "coverage.h"
#include "session.h"

struct target {
	struct session *session;
	const struct target_kind *kind;
	int wake_fd;		/* readable when target_follow() should be called at once */
	char *first_miss;	/* why a task could not be followed, or NULL */
	struct tids held;	/* the threads that were ours after the last pass, sorted */

	struct process *processes;
	size_t nr_alive;

	char *cgroup_dir;
	struct coverage coverage;
	bool some_left;		/* the cgroup, in these passes */
};

struct target_kind {
	__u64 period_ns;	/* how often to follow it if nothing wakes us */
	/* Find it and name its series, or die. Nothing is moved yet. */
	void (*open)(struct target *target);
	/* If it has groups already, add them to the meter of one series; otherwise NULL. */
	void (*add_groups)(struct target *target, size_t series);
	/* If not, the threads that belong to it now. */
	void (*list)(struct target *target, struct tids *threads);
	/* NULL if it never ends. */
	bool (*has_ended)(const struct target *target);
};

/* Take all its tasks, or die. */
void target_attach(struct target *target);
/* Take the tasks that have come, and give back those that have left. */
void target_follow(struct target *target);
bool target_has_ended(const struct target *target);
void free_target(struct target *target);

#endif
