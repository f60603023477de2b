// SPDX-License-Identifier: MIT
#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

#include "borrowed.h"
#include "cpu-time.h"
#include "stopwatch.h"

#define MAX_PASSES 100

static struct usage usage_of(enum aet_scope scope)
{
	bool thread = scope == AET_THREAD;
	struct rusage usage;

	getrusage(thread ? RUSAGE_THREAD : RUSAGE_SELF, &usage);
	return (struct usage){
		clock_ns(thread ? CLOCK_THREAD_CPUTIME_ID : CLOCK_PROCESS_CPUTIME_ID),
		usage.ru_nvcsw,
	};
}

/* The stopwatch that has the group at @path, or NULL. */
static struct aet_stopwatch *owner_of(const struct stopwatches *stopwatches, const char *path)
{
	struct aet_stopwatch *stopwatch = stopwatches->all;

	while (stopwatch && !borrowed_group_at(stopwatch->borrowed, path))
		stopwatch = stopwatch->next;
	return stopwatch;
}

/* Where a thread that is in @path would be without us. */
static void find_home(const struct stopwatches *stopwatches, const char *path, char *home)
{
	const struct aet_stopwatch *owner = owner_of(stopwatches, path);

	strcpy(home, owner ? borrowed_group_at(owner->borrowed, path)->home : path);
}

/* Move a thread that is in @path to a group of @stopwatch. */
static int move_in(struct aet_stopwatch *stopwatch, const char *path, pid_t tid)
{
	struct aet_stopwatch *process = stopwatch->stopwatches->process;
	const struct aet *aet = stopwatch->stopwatches->aet;
	char home[AET_PATH_SIZE];
	const char *group;
	int index, err = 0;

	find_home(stopwatch->stopwatches, path, home);
	index = borrowed_group_for(stopwatch->borrowed, home);
	if (index < 0)
		return index;
	group = stopwatch->borrowed->groups[index].path;
	if (process && !meter_has_path(process->meter, group))
		err = aet_meter_add_group(process->meter, group);
	temporary_note_departure(aet, home, group);
	return err ?: group_take_task(aet, group, tid);
}

/*
 * Move to the process's stopwatch those threads of @pid that have none, and that are in @only
 * unless that is NULL. Returns how many there were.
 */
static int gather_threads(struct aet_stopwatch *process, pid_t pid, const char *only)
{
	struct tids threads __free(tids) = {};
	int err = tids_add_threads(&threads, pid), count = 0;
	char path[AET_PATH_SIZE];

	for (size_t i = 0; !err && i < threads.count; i++) {
		if (threads.all[i] == gettid() || aet_group_of_task(threads.all[i], path) ||
		    owner_of(process->stopwatches, path) || (only && strcmp(path, only)))
			continue;
		err = move_in(process, path, threads.all[i]);
		count += !err;
		err = err == -ESRCH ? 0 : err;
	}
	return err ?: count;
}

/* Move to the process's stopwatch all that it is to count, and last of all the caller. */
static int gather(struct aet_stopwatch *process)
{
	char path[AET_PATH_SIZE], home[AET_PATH_SIZE];
	int moved = 1, err = aet_group_of_task(0, path);

	if (err)
		return err;
	find_home(process->stopwatches, path, home);
	/* A task that is not yet moved can start another. */
	for (int pass = 0; moved && pass < MAX_PASSES; pass++) {
		struct family family __free(family) = {};

		moved = family_read(&family) ?: gather_threads(process, getpid(), NULL);
		if (moved < 0)
			return moved;
		/* A descendant that is elsewhere, or cannot be moved, is flagged if it works. */
		for (size_t i = 0; i < family.count; i++) {
			if (family.all[i].is_process)
				moved += gather_threads(process, family.all[i].id, home) > 0;
		}
	}
	return owner_of(process->stopwatches, path) ? 0 : move_in(process, path, 0);
}

static int resume_process(struct aet_stopwatch *process)
{
	int err = gather(process);

	process->start_ns = clock_ns(CLOCK_MONOTONIC);
	process->used = usage_of(AET_PROCESS);
	return err;
}

/* Its tasks go on to the process's stopwatch, if that is in use, or else home. */
static int empty(struct aet_stopwatch *stopwatch)
{
	struct aet_stopwatch *process = stopwatch->stopwatches->process;

	return borrowed_empty(stopwatch->borrowed) ?:
	       process && process != stopwatch ? gather(process) : 0;
}

static enum place place_of(const struct aet_stopwatch *stopwatch, pid_t tid)
{
	const struct aet_stopwatch *other = stopwatch->stopwatches->all;

	if (tid == gettid() || aet_custody_counts(stopwatch->borrowed, tid) > 0)
		return PLACE_COUNTED;
	while (other && (other == stopwatch || !other->in_use ||
			 aet_custody_counts(other->borrowed, tid) <= 0))
		other = other->next;
	if (!other)
		return PLACE_OUTSIDE;
	return stopwatch->scope == AET_PROCESS ? PLACE_COUNTED : PLACE_OTHER;
}

static int look_at_family(const struct aet_stopwatch *stopwatch, struct family *family)
{
	int err = family_read(family);

	for (size_t i = 0; i < family->count; i++)
		family->all[i].place = place_of(stopwatch, family->all[i].id);
	return err;
}

static void destroy(struct aet_stopwatch *stopwatch)
{
	aet_custody_free(stopwatch->borrowed);
	aet_meter_free(stopwatch->meter);
	free_family(&stopwatch->family);
	free_tids(&stopwatch->excused);
	free(stopwatch);
}

static int find_spare(struct stopwatches *stopwatches, enum aet_scope scope,
		      struct aet_stopwatch **result)
{
	struct aet_stopwatch *stopwatch = NULL;
	int err;

	/* One that has a group is best, as there may be no RMID for another. */
	for (struct aet_stopwatch *one = stopwatches->all; one; one = one->next) {
		if (!one->in_use && one->scope == scope &&
		    (!stopwatch || !stopwatch->borrowed->nr_groups))
			stopwatch = one;
	}
	*result = stopwatch;
	if (stopwatch)
		return 0;
	stopwatch = calloc(1, sizeof(*stopwatch));
	if (!stopwatch)
		return no_memory();
	err = aet_meter_new(stopwatches->aet, &stopwatch->meter) ?:
	      aet_custody_new(stopwatches->aet, stopwatch->meter, &stopwatch->borrowed);
	if (err) {
		destroy(stopwatch);
		return err;
	}
	if (!stopwatches->all) {
		stopwatches->nr_events = stopwatch->meter->nr_events;
		memcpy(stopwatches->events, stopwatch->meter->events, sizeof(stopwatches->events));
	}
	stopwatch->stopwatches = stopwatches;
	stopwatch->scope = scope;
	stopwatch->next = stopwatches->all;
	stopwatches->all = stopwatch;
	*result = stopwatch;
	return 0;
}

static int start_meter(struct aet_stopwatch *stopwatch)
{
	struct aet_custody *borrowed = stopwatch->borrowed;
	int err;

	/* Container runtimes remove empty groups, and a forked child may have come back to one. */
	meter_forget_groups(stopwatch->meter);
	err = aet_custody_was_robbed(borrowed) ? aet_custody_release(borrowed) :
						 borrowed_empty(borrowed);
	for (const struct aet_stopwatch *one = stopwatch->stopwatches->all; one; one = one->next) {
		if (one != stopwatch && !(stopwatch->scope == AET_PROCESS && one->in_use))
			continue;
		for (size_t i = 0; !err && i < one->borrowed->nr_groups; i++)
			err = meter_add_later(stopwatch->meter, one->borrowed->groups[i].path);
	}
	return err ?: aet_meter_step(stopwatch->meter);
}

static void start_over(struct aet_stopwatch *stopwatch)
{
	stopwatch->start_ns = 0;
	stopwatch->used = (struct usage){};
	stopwatch->lost_thread = false;
	stopwatch->excused.count = 0;
	for (struct runner *one = stopwatch->stopwatches->runners; one; one = one->next) {
		if (one->on == stopwatch)
			stopwatch->start_ns = clock_ns(CLOCK_MONOTONIC);
	}
}

int stopwatch_new(struct stopwatches *stopwatches, enum aet_scope scope,
		  struct aet_stopwatch **result)
{
	struct aet_stopwatch *stopwatch;
	int err;

	*result = NULL;
	if (scope == AET_PROCESS && stopwatches->process)
		return fail(EBUSY, "the process has a stopwatch already; use that one");
	err = find_spare(stopwatches, scope, &stopwatch);
	if (err)
		return err;
	start_over(stopwatch);
	free_family(&stopwatch->family);
	stopwatch->in_use = true;
	err = start_meter(stopwatch) ?: look_at_family(stopwatch, &stopwatch->family);
	if (!err && scope == AET_PROCESS) {
		stopwatches->process = stopwatch;
		err = resume_process(stopwatch);
	}
	if (err)
		stopwatch_free(stopwatch);
	else
		*result = stopwatch;
	return err;
}

void stopwatch_free(struct aet_stopwatch *stopwatch)
{
	struct stopwatches *stopwatches = stopwatch->stopwatches;

	/* Removing a group sends its tasks to their control group, whoever they are. */
	if (empty(stopwatch) && aet_custody_release(stopwatch->borrowed) == 0)
		empty(stopwatch);
	stopwatch->in_use = false;
	for (struct runner *runner = stopwatches->runners; runner; runner = runner->next) {
		if (runner->on == stopwatch)
			runner->on = NULL;
	}
	if (stopwatch == stopwatches->process)
		stopwatches->process = NULL;
}

/* We are told whom this thread works for, so no stopwatch need suspect it of helping. */
static int excuse(struct stopwatches *stopwatches, pid_t tid)
{
	int err = 0;

	for (struct aet_stopwatch *one = stopwatches->all; !err && one; one = one->next) {
		if (one->in_use && one->scope == AET_THREAD && !tids_have(&one->excused, tid))
			err = tids_add(&one->excused, tid);
	}
	return err;
}

/* Move the caller, which is in @path, out of the groups of @owner. */
static int move_out(struct aet_stopwatch *owner, const char *path)
{
	struct aet_stopwatch *process = owner->stopwatches->process;

	if (process && process != owner)
		return move_in(process, path, 0);
	return temporary_give_back(borrowed_group_at(owner->borrowed, path),
				   owner->stopwatches->aet, 0);
}

static void charge(struct runner *runner, struct usage now)
{
	runner->on->used.cpu_ns += now.cpu_ns - runner->since.cpu_ns;
	runner->on->used.sleeps += now.sleeps - runner->since.sleeps;
	runner->since = now;
}

int stopwatch_switch(struct stopwatches *stopwatches, struct runner *caller,
		     struct aet_stopwatch *to)
{
	struct aet_stopwatch *owner;
	char path[AET_PATH_SIZE];
	int err;

	if (caller->on)
		charge(caller, usage_of(AET_THREAD));
	err = aet_group_of_task(0, path) ?: excuse(stopwatches, caller->tid);
	if (err)
		return err;
	owner = owner_of(stopwatches, path);
	if (caller->on && caller->on != owner)
		caller->on->lost_thread = true;
	caller->on = NULL;
	if (!to || to->scope == AET_PROCESS)
		return owner && owner->scope == AET_THREAD ? move_out(owner, path) : 0;
	err = owner == to ? 0 : move_in(to, path, 0);
	if (err)
		return err;
	caller->on = to;
	caller->since = usage_of(AET_THREAD);
	to->start_ns = to->start_ns ?: clock_ns(CLOCK_MONOTONIC);
	return 0;
}

int stopwatch_take(struct aet_stopwatch *stopwatch, pid_t tid)
{
	char path[AET_PATH_SIZE];
	int err = aet_group_of_task(tid, path) ?: excuse(stopwatch->stopwatches, tid) ?:
		  move_in(stopwatch, path, tid);

	return err == -ESRCH ? 0 : err;
}

void stopwatch_desert(struct stopwatches *stopwatches)
{
	struct aet_stopwatch *one = stopwatches->all;

	for (; one; one = one->next) {
		if (one->in_use && one->scope == AET_THREAD)
			one->lost_thread |= aet_custody_counts(one->borrowed, 0) > 0;
	}
}

/* Note what its runners have used, and move the caller out, so that our work is not counted. */
static int pause_threads(struct aet_stopwatch *stopwatch, struct runner *caller)
{
	struct stopwatches *stopwatches = stopwatch->stopwatches;
	int err = caller->on == stopwatch ? stopwatch_switch(stopwatches, caller, NULL) : 0;

	for (struct runner *runner = stopwatches->runners; runner; runner = runner->next) {
		struct usage now = runner->since;

		if (runner->on == stopwatch) {
			now.cpu_ns = clock_ns(runner->cpu_clock);
			charge(runner, now);
		}
		if (runner->on)
			err = excuse(stopwatches, runner->tid) ?: err;
	}
	return err;
}

static int pause_process(struct aet_stopwatch *process)
{
	struct usage now = usage_of(AET_PROCESS);
	const struct aet_stopwatch *owner;
	char path[AET_PATH_SIZE];
	int err = aet_group_of_task(0, path);

	process->used.cpu_ns = now.cpu_ns - process->used.cpu_ns;
	process->used.sleeps = now.sleeps - process->used.sleeps;
	if (err)
		return err;
	owner = owner_of(process->stopwatches, path);
	process->lost_thread |= !owner;
	return owner == process ? move_out(process, path) : 0;
}

/* One thread's wait holds up no other. */
static int settle(struct aet_stopwatch *stopwatch)
{
	int err;

	if (stopwatch->scope == AET_THREAD)
		pthread_mutex_unlock(&stopwatch->stopwatches->lock);
	err = aet_meter_settle(stopwatch->meter, false);
	if (stopwatch->scope == AET_THREAD)
		pthread_mutex_lock(&stopwatch->stopwatches->lock);
	return err;
}

/* If a package is missing this is the sum of the others, and flagged. */
static double read_value(const struct aet_meter *meter, const char *name, unsigned int *flags)
{
	bool known = false, fallen = false;
	size_t event = meter_find_event(meter, name);
	double sum = 0;

	for (size_t p = 0; p < meter->topology->count; p++) {
		struct aet_count count = aet_meter_count(meter, p, event);

		sum += count.known ? aet_event_value(&meter->events[event], count.value) : 0;
		known |= count.known;
		fallen |= aet_meter_has_fallen(meter, p, event);
		*flags |= count.flags;
	}
	return known && !fallen ? sum : NAN;
}

/* Only root may write to a control group's tasks. Others stay until the group is removed. */
static int unless_denied(int err)
{
	return err == -EACCES ? 0 : err;
}

int stopwatch_read(struct aet_stopwatch *stopwatch, struct runner *caller, bool last,
		   struct aet_result *result)
{
	__u64 now = clock_ns(CLOCK_MONOTONIC), elapsed_ns = now - (stopwatch->start_ns ?: now);
	struct family earlier __free(family) = stopwatch->family;
	const struct stopwatches *stopwatches = stopwatch->stopwatches;
	bool is_process = stopwatch->scope == AET_PROCESS;
	int err = unless_denied(is_process ? pause_process(stopwatch) :
					     pause_threads(stopwatch, caller));
	struct usage used = stopwatch->used;
	double counted_ns = 0;

	err = look_at_family(stopwatch, &stopwatch->family) ?: err;
	stopwatch->lost_thread |= aet_custody_was_robbed(stopwatch->borrowed);
	err = err ?: unless_denied(last ? empty(stopwatch) : 0) ?: settle(stopwatch);
	meter_cpu_time(stopwatch->meter, &counted_ns);
	aet_meter_check_cpu_time(stopwatch->meter, used.cpu_ns, used.sleeps);
	*result = (struct aet_result){
		.seconds = elapsed_ns / 1e9, .cpu_seconds = used.cpu_ns / 1e9,
	};
	if (err || stopwatch->lost_thread ||
	    family_worked_outside(&earlier, &stopwatch->family, (struct measured){
		elapsed_ns, MAX(used.cpu_ns, counted_ns), &stopwatch->excused }))
		result->flags = AET_INCOMPLETE;
	for (size_t i = 0; i < stopwatches->nr_events; i++)
		result->values[i] = read_value(stopwatch->meter, stopwatches->events[i].name,
					       &result->flags);
	aet_meter_clear(stopwatch->meter);
	start_over(stopwatch);
	return (is_process && !last ? resume_process(stopwatch) : 0) ?: err;
}

void stopwatches_close(struct stopwatches *stopwatches)
{
	while (stopwatches->all) {
		struct aet_stopwatch *stopwatch = stopwatches->all;

		stopwatches->all = stopwatch->next;
		destroy(stopwatch);
	}
}
