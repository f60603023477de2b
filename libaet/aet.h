/* SPDX-License-Identifier: MIT */
/*
 * libaet: the core energy of programs, by Intel Application Energy Telemetry.
 *
 * A function that can fail returns a negative errno, and aet_error() then has the
 * cause. The library never prints or exits, and installs no signal or exit handler.
 *
 * A context may be shared by threads, and used in the child of a fork(). A snapshot
 * may be read by many threads. A meter or an aet_custody is for one thread at a time.
 *
 * A structure that starts with its size is the caller's; one that is returned by
 * pointer is the library's. Both may gain members at the end. The others are final.
 */
#ifndef LIBAET_AET_H
#define LIBAET_AET_H

#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#define AET_ENERGY_EVENT	"core_energy"
#define AET_MAX_EVENTS		32
#define AET_MAX_PACKAGES	64
/* Room for the name or the unit of an event, and for the path of a group. */
#define AET_WORD_SIZE		32
#define AET_PATH_SIZE		528

/* Errors and text */

const char *aet_version(void);
/* This thread's last failure as one escaped line: the cause, a semicolon, the cure. */
const char *aet_error(void);

#define AET_ESCAPED_SIZE(bytes) (4 * (bytes) + 1)

/*
 * Any bytes as UTF-8 that is safe on a terminal. A backslash, a control or invisible
 * character, and a byte that is not UTF-8 become a backslash and three octal digits.
 * @out has room for AET_ESCAPED_SIZE(strlen(raw)).
 */
void aet_escape(char *out, const char *raw);
/* The reverse, in place. */
void aet_unescape(char *text);

/* The context */

struct aet;

struct aet_options {
	size_t size;		/* sizeof(struct aet_options) */
	const char *mount;	/* NULL for $AET_MOUNT, or else the best one */
};

enum aet_source {
	AET_SOURCE_AETFS,
	AET_SOURCE_LINUX,	/* resctrl with Linux's own AET driver */
};

struct aet_info {
	const char *mount;
	enum aet_source source;
};

/* @options may be NULL. The failure says what this machine lacks. */
int aet_open(const struct aet_options *options, struct aet **aet);
/* Sections that are still open are dropped. No other thread may be using @aet. */
void aet_close(struct aet *aet);
const struct aet_info *aet_info(const struct aet *aet);

/* How many RMIDs resctrl hands out, and how many every event counts; 0 if unknown. */
void aet_rmids(const struct aet *aet, unsigned int *offered, unsigned int *counted);

/* Events and counts */

/* The name and the unit are letters, digits and '_'. */
struct aet_event {
	char name[AET_WORD_SIZE];
	char unit[AET_WORD_SIZE];
	unsigned int fraction_bits;
};

/* A count in the event's unit. */
double aet_event_value(const struct aet_event *event, __u64 count);
/* One line about the event, which is empty if nothing is known. */
void aet_event_describe(const char *name, char *text, size_t size);
/* The events of the built-in layouts, each with its layout's GUID; NULL past the last. */
const struct aet_event *aet_event_known(size_t index, const char **guid);

/* Reasons to doubt a count. The manual's counts.md and stat.md say what they mean. */
enum aet_flag {
	AET_HELD = 1 << 0,
	AET_RESTARTED = 1 << 1,
	AET_DATA_LOSS = 1 << 2,
	AET_UNMEASURED = 1 << 3,
	AET_FORCED = 1 << 4,
	AET_UNAVAILABLE = 1 << 5,
	AET_STALE = 1 << 6,
	AET_INCOMPLETE = 1 << 7,
	/* No group's count has these two. */
	AET_SHARED = 1 << 8,	/* a Python section or an old history's row counted others too */
	AET_ESTIMATED = 1 << 9,	/* a part of a row was dealt out of a pool by CPU time */
};

/* The name of one flag, such as "held"; NULL past the last. */
const char *aet_flag_name(unsigned int flag);

struct aet_count {
	__u64 value;	/* 0 unless it is known */
	unsigned int flags;
	bool known;
};

/* Where a count stood when it was last known. */
struct aet_position {
	__u64 value;
	__u64 fallen;	/* how far it has fallen and not come back; steps are too low meanwhile */
	unsigned int flags;
};

/*
 * What was counted from @position to @count, with the flags of what happened in between.
 * @position moves on. It waits for a count that is not known, so that the next step makes
 * up for it. A count that falls and comes back with all its history is not new use.
 */
struct aet_count aet_count_step(struct aet_position *position, struct aet_count count);

/* Sections of a program */

#define AET_MAX_DEPTH		64
#define AET_MAX_SECTIONS	4096
#define AET_MAX_NAME		255

enum aet_scope {
	AET_THREAD,	/* the caller, and the threads and processes that it starts meanwhile */
	AET_PROCESS,	/* every thread, and the processes that they have started or start */
};

struct aet_result {
	size_t size;		/* sizeof(struct aet_result) */
	double joules;		/* core energy. This and each value is NAN if it was not counted */
	double seconds;		/* without the library's own waits */
	double cpu_seconds;	/* of the thread or the process */
	__u64 runs;
	unsigned int flags;
	size_t nr_events;
	const struct aet_event *events;	/* good until aet_close() */
	double values[AET_MAX_EVENTS];	/* of @events, each in its unit */
};

/*
 * Sections nest, and an outer one includes those inside it. Each thread has a stack
 * of them, and so has the process. A thread that exits or is cancelled drops its own.
 */
int aet_begin(struct aet *aet, const char *name, enum aet_scope scope);
/*
 * End the calling thread's innermost section, or else the process's, which must have
 * that @name. @result may be NULL.
 */
int aet_end(struct aet *aet, const char *name, struct aet_result *result);
/* The sum of all the sections of that name that have ended, in any thread. */
int aet_section_total(struct aet *aet, const char *name, struct aet_result *result);
/* The names, in the order of their first use; NULL past the last. Good until aet_close(). */
const char *aet_section_name(struct aet *aet, size_t index);

/*
 * Stopwatches: what sections are made of, for work that takes turns on a thread or is handed
 * to others, as coroutines and jobs are. Each has a group, and counts the threads that are
 * switched to it with what they start. They do not nest, and do not mix with a thread's
 * sections. Any thread may use one, but none may switch to it while it is read. Those of a
 * process are not for the child of its fork().
 */

struct aet_stopwatch;

/* There can be one of AET_PROCESS. It starts at once, and includes the others. */
int aet_stopwatch_new(struct aet *aet, enum aet_scope scope, struct aet_stopwatch **stopwatch);
/* Its tasks go back to their groups. */
void aet_stopwatch_free(struct aet *aet, struct aet_stopwatch *stopwatch);
/*
 * Count the caller's work there from now on, or with NULL, nowhere. This does not wait.
 * Without root, NULL can fail with -EACCES, as a thread can then only go to another one.
 */
int aet_stopwatch_switch(struct aet *aet, struct aet_stopwatch *stopwatch);
/* Count another thread there too. One that is gone is no failure. */
int aet_stopwatch_take(struct aet *aet, struct aet_stopwatch *stopwatch, pid_t tid);
/* Returns how many threads it counts now, with those that they have started. */
int aet_stopwatch_count_tasks(struct aet *aet, struct aet_stopwatch *stopwatch);
/*
 * Switch the caller off it, wait for late counts, and give what it has counted since it was
 * last read. If this is the @last time, all its tasks go back before the wait.
 */
int aet_stopwatch_read(struct aet *aet, struct aet_stopwatch *stopwatch, bool last,
		       struct aet_result *result);

/* Regions and packages */

struct aet_region {
	const char *name, *guid, *kind;
	const char *state;	/* one word */
	const char *reason;	/* what follows that word, or "" */
	bool served;		/* counts come from it now */
	int package;		/* -1 if firmware does not say */
	int num_rmids;
	__u64 data_losses;	/* 0 unless it is served */
};

struct aet_regions {
	size_t count;		/* 0 without the module */
};

int aet_regions_read(struct aet_regions **regions);
void aet_regions_free(struct aet_regions *regions);
/* In the order of their names; NULL past the last. */
const struct aet_region *aet_regions_get(const struct aet_regions *regions, size_t index);
/* Its present count of data losses, or 0 if that is unavailable. */
__u64 aet_region_read_losses(const struct aet_region *region);
/* When it last updated, in seconds of its own clock; 0 if never or unavailable. */
double aet_region_read_clock(const struct aet_region *region);

struct aet_package {
	int id;
	int nr_cpus;	/* online */
	int first_cpu;	/* -1 if there is none */
};

/* The packages that can use energy, whether or not they have counters, by id. */
struct aet_topology {
	size_t count;
	struct aet_package packages[AET_MAX_PACKAGES];
};

/* Snapshots: every count of every group at one moment */

#define AET_REMOVED_ID	0
#define AET_ROOT_ID	1

enum aet_group_kind {
	AET_GROUP_CONTROL,
	AET_GROUP_MONITOR,
	AET_GROUP_REMOVED,	/* only AET_REMOVED_ID: those that are no longer listed */
};

const char *aet_group_kind_name(enum aet_group_kind kind);

struct aet_group {
	__u64 id;
	__u64 parent;		/* 0 unless it is a monitor group */
	__u64 lender;		/* the group that is billed for this one, or 0 */
	enum aet_group_kind kind;
	int rmid;		/* -1 if it is not known */
	bool exists;
	__u64 created;		/* nanoseconds since 1970, or 0 if it is not known */
	__u64 removed;		/* the same; 0 while it exists */
	const char *path;	/* raw bytes; "-" for AET_REMOVED_ID */
};

/*
 * Linux's own driver has no totals. Its counts include what an RMID's earlier owners
 * used and can fall, and it gives no RMIDs, times, flags, lenders or removed groups.
 */
struct aet_snapshot {
	bool totals;
	__u64 time;		/* CLOCK_MONOTONIC, in nanoseconds */
	__u64 realtime;		/* nanoseconds since 1970 */
	const char *epoch;	/* ids and counts compare only within one */
	size_t nr_events;
	const struct aet_event *events;
	size_t nr_packages;
	const int *packages;	/* those that have counters, sorted */
	size_t nr_groups;
	const struct aet_regions *regions;	/* as they were then */
};

int aet_snapshot_read(const struct aet *aet, struct aet_snapshot **snapshot);
/* The same, but other events than @events, which end with NULL, may be left out to save reads. */
int aet_snapshot_read_events(const struct aet *aet, const char *const *events,
			     struct aet_snapshot **snapshot);
/* From the text of a snapshot file. It has no regions. */
int aet_snapshot_parse(const char *text, struct aet_snapshot **snapshot);
void aet_snapshot_free(struct aet_snapshot *snapshot);
/* Add each group that has a lender to that lender, and drop it. No count falls for this. */
void aet_snapshot_bill_lenders(struct aet_snapshot *snapshot);

/* These return NULL or -1 if there is no such thing. The groups are in the order of their ids. */
const struct aet_group *aet_snapshot_group(const struct aet_snapshot *snapshot, size_t index);
const struct aet_group *aet_snapshot_find_id(const struct aet_snapshot *snapshot, __u64 id);
const struct aet_group *aet_snapshot_find_path(const struct aet_snapshot *snapshot,
					       const char *path);
int aet_snapshot_find_event(const struct aet_snapshot *snapshot, const char *name);

/* A group's own count of the snapshot's event number @event. They may be NULL and -1. */
struct aet_count aet_group_count(const struct aet_group *group, int package, int event);

/**
 * aet_snapshot_delta() - what a group itself counted between two snapshots
 * @before: the earlier one
 * @after: the later one
 * @group: of @after. AET_REMOVED_ID stands for all the groups that do not exist then.
 * @package: its id
 * @event: its name
 * @fallen: 0 at first, and then kept from each step of this count to the next
 *
 * Without totals a count can fall, and later come back with all its history, which is
 * not new use. While *@fallen is not 0 it has not come back, and steps are too low.
 *
 * Return: the step, with the flags of what happened between the two.
 */
struct aet_count aet_snapshot_delta(const struct aet_snapshot *before,
				    const struct aet_snapshot *after, const struct aet_group *group,
				    int package, const char *event, __u64 *fallen);

/* The packages of the online CPUs, and those of @snapshot. */
int aet_topology_read(const struct aet_snapshot *snapshot, struct aet_topology *topology);

/*
 * Groups, known by their paths: "/", "/gold", "/mon_groups/web", "/gold/mon_groups/web".
 * A path that is filled in has room for AET_PATH_SIZE. A @tid of 0 means the caller.
 */

bool aet_path_is_monitor(const char *path);
/* Whether it has the name of a group that lasts for one measurement. */
bool aet_path_is_temporary(const char *path);
/* The control group of a monitor group; a control group's is itself. */
void aet_path_control(const char *path, char *control);
/* The path of a monitor group, if mkdir would take @name for one. */
int aet_path_monitor(const char *control, const char *name, char *path);

/* Returns how many exist. The array ends with NULL. This needs no access to counters. */
int aet_group_list(const struct aet *aet, char ***paths);
void aet_group_list_free(char **paths);
/* By its path, with or without the mount's, or by its last name if only one group has that. */
int aet_group_find(const struct aet *aet, const char *name, char *path);
/*
 * Make a monitor group whose RMID has counters. This tries for three seconds while
 * resctrl is busy or hands out RMIDs past the rows. -EEXIST if it is there already.
 */
int aet_group_create(const struct aet *aet, const char *path);
/* The same, but -EBUSY at once if resctrl is busy. */
int aet_group_try_create(const struct aet *aet, const char *path);
/* Its tasks go to its control group. A group that is gone already is no failure. */
int aet_group_remove(const struct aet *aet, const char *path);
/* Whether it is a temporary group whose maker was killed. */
bool aet_group_is_orphan(const struct aet *aet, const char *path);
/* Its total with its monitor groups', past ones too. -ENODATA if the mount has none. */
int aet_group_read_total(const struct aet *aet, const char *path, int package, const char *event,
			 double *value);

/* -ESRCH if there is no such thread. */
int aet_group_of_task(pid_t tid, char *path);
/*
 * Move one thread, and tell the measurement that it is taken from, if any. This takes
 * the lock under which "aet follow" moves threads.
 */
int aet_group_join(const struct aet *aet, const char *path, pid_t tid);
/* Within a control group and without that lock, if it is still in @from; otherwise -EAGAIN. */
int aet_group_move(const struct aet *aet, pid_t tid, const char *from, const char *to);
/* Returns how many threads are in that very group, oldest process first. free() them. */
int aet_group_tasks(const struct aet *aet, const char *path, pid_t **tids);
/* The CPUs that are given to it, as "2-3,8", or "". free() it. */
int aet_group_cpus(const struct aet *aet, const char *path, char **cpus);

/* Workloads: what "aet follow" has made a monitor group for, named aet-w-NUMBER */

/* Where it keeps what it knows of them, and their groups' names. */
#define AET_WORKLOAD_DIR	"/run/aet-follow"
#define AET_WORKLOAD_PREFIX	"aet-w-"

/* Each string is raw bytes, and "" if it does not apply. */
struct aet_workload {
	size_t size;		/* sizeof(struct aet_workload) */
	const char *kind;	/* one word, such as "service" */
	const char *name;
	const char *cgroup;
	const char *user;
	const char *pod_namespace, *pod, *container;
	bool shared;		/* it has also counted others below it, for lack of RMIDs */
	/* Every attribute, those above too: a name, its value, and so on up to a NULL. */
	const char *const *attributes;
};

/* Whether it has the name of a workload's group. Its tasks may be borrowed or taken. */
bool aet_path_is_followed(const char *path);
/* The workload of that group, which may be gone. -ENOENT if it has none. free() it. */
int aet_workload_read(const char *path, struct aet_workload **workload);
/* Say what the groups of that last name are for: by its attributes, if it has that list. */
int aet_workload_write(const char *path, const struct aet_workload *workload);

/* Meters: what some groups count, one step from each snapshot to the next */

struct aet_meter {
	size_t nr_events;
	const struct aet_event *events;
	const struct aet_topology *topology;
	__u64 since;	/* of its first group's first step: CLOCK_MONOTONIC, in nanoseconds */
	__u64 time;	/* of the last step */
	bool lost_group;	/* one of its groups has been removed */
};

int aet_meter_new(const struct aet *aet, struct aet_meter **meter);
void aet_meter_free(struct aet_meter *meter);
/*
 * Step, and from now on count that group, with its monitor groups and the temporary
 * groups that borrow from it. NULL is the whole machine. Step at least once a minute.
 */
int aet_meter_add_group(struct aet_meter *meter, const char *path);
/* Whether it counts that group of @snapshot, which may be any of the same epoch. */
bool aet_meter_has_group(const struct aet_meter *meter, const struct aet_snapshot *snapshot,
			 const struct aet_group *group);
int aet_meter_step(struct aet_meter *meter);
/*
 * Wait 4 to 100 ms for the counts that are still on their way from the cores, and step.
 * From 2.5 ms if @vacated, which says that no task is left in the groups.
 */
int aet_meter_settle(struct aet_meter *meter, bool vacated);
/*
 * Flag the sums AET_INCOMPLETE if they hold too few cycles for the @cpu_ns of CPU time
 * that the measured tasks had, in which they slept @sleeps times. It cannot tell where
 * no event counts reference cycles.
 */
void aet_meter_check_cpu_time(struct aet_meter *meter, __u64 cpu_ns, __u64 sleeps);
/* The sum of the steps since the last clear, by position in its topology and its events. */
struct aet_count aet_meter_count(const struct aet_meter *meter, size_t package, size_t event);
/* Whether that count has fallen and not come back, so that no sum of it is whole. */
bool aet_meter_has_fallen(const struct aet_meter *meter, size_t package, size_t event);
void aet_meter_clear(struct aet_meter *meter);

/*
 * Borrowed tasks. A "custody" is the set of tasks that one measurement has moved out of their
 * groups, and will give back. It makes a temporary group for each group that they come from,
 * so their cache allocation is kept.
 */

struct aet_custody;

enum aet_take {
	AET_TAKE_MONITORED = 1 << 0,	/* also borrow from a monitor group */
	AET_TAKE_MEASURED = 1 << 1,	/* also if that is another measurement's */
};

/* Its groups are added to @meter, which must outlast it. This also cleans up after killed ones. */
int aet_custody_new(const struct aet *aet, struct aet_meter *meter, struct aet_custody **custody);
/* It is released first. */
void aet_custody_free(struct aet_custody *custody);
/* Make the group that @tid, or a child of it, would be moved to. @path may be NULL. */
int aet_custody_prepare(struct aet_custody *custody, pid_t tid, unsigned int how, char *path);
/* Returns 1 if the thread was moved, and 0 if it is gone or was being counted already. */
int aet_custody_take(struct aet_custody *custody, pid_t tid, unsigned int how);
/* Put a thread where it would be without us. */
int aet_custody_give_back(struct aet_custody *custody, pid_t tid);
/* Returns how many threads are in its groups, sorted. free() them. */
int aet_custody_tasks(const struct aet_custody *custody, pid_t **tids);
/* Whether its meter counts that thread now: 1 or 0, or -ESRCH. */
int aet_custody_counts(const struct aet_custody *custody, pid_t tid);
/* Whether someone has removed a group of ours, or has said that they took a task. */
bool aet_custody_was_robbed(const struct aet_custody *custody);
/* Give back every task and remove the groups. New ones are made when they are needed. */
int aet_custody_release(struct aet_custody *custody);

#ifdef __cplusplus
}
#endif

#endif
