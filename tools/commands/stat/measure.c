// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "child.h"
#include "cli/error.h"
#include "measure.h"
#include "signals.h"

#define NEVER			(~0ULL)
/* A command's tasks are looked at soon, and then less and less often. */
#define FIRST_LOOK_NS		(50 * NSEC_PER_MSEC)
#define LONGEST_LOOK_NS		NSEC_PER_SEC

/* Times are CLOCK_MONOTONIC, in nanoseconds. */
struct watch {
	struct session *session;
	struct target *target;		/* NULL when the child is what we measure */
	struct child child;
	__u64 start, interval_start;
	__u64 next_interval, next_look;
	struct share share;		/* a target's coverage up to interval_start */
};

static __u64 now(void)
{
	return clock_ns(CLOCK_MONOTONIC);
}

static void schedule_look(struct watch *watch)
{
	__u64 time = now();

	watch->next_look = time + (watch->target ? watch->target->kind->period_ns :
				   MIN(MAX(time - watch->start, FIRST_LOOK_NS), LONGEST_LOOK_NS));
}

static void watch_begin(struct watch *watch, __u64 start)
{
	__u64 interval = watch->session->options.interval_ns;

	watch->start = start;
	watch->interval_start = watch->start;
	watch->next_interval = interval ? watch->start + interval : NEVER;
	schedule_look(watch);
}

static void step(struct session *session)
{
	for (size_t i = 0; i < session->nr_gauges; i++)
		must(aet_meter_step(session->gauges[i].meter));
}

/* One wait serves them all. */
static void settle(struct session *session, bool vacated)
{
	must(aet_meter_settle(session->gauges->meter, vacated));
	for (size_t i = 1; i < session->nr_gauges; i++)
		must(aet_meter_step(session->gauges[i].meter));
}

static void check_completeness(struct watch *watch)
{
	struct session *session = watch->session;
	struct share earlier = watch->share, lately;
	bool poor = false;

	if (watch->target && session->options.mode == MODE_CGROUP) {
		watch->share = coverage_read(&watch->target->coverage);
		lately.covered = watch->share.covered - earlier.covered;
		lately.used = watch->share.used - earlier.used;
		poor = watch->target->coverage.error || share_is_poor(lately);
		aet_meter_check_cpu_time(session->gauges->meter, lately.covered, 0);
	}
	if (poor || watch->child.strayed ||
	    (session->custody && aet_custody_was_robbed(session->custody)))
		gauge_flag(session->gauges, AET_INCOMPLETE);
}

static void end_interval(struct watch *watch, __u64 end)
{
	double extras[NR_EXTRAS] = { [EXTRA_ELAPSED] = (end - watch->interval_start) / 1e9 };
	struct session *session = watch->session;

	check_completeness(watch);
	for (size_t i = 0; i < session->nr_gauges; i++) {
		struct value *values __free(malloc) = NULL;
		struct gauge *gauge = &session->gauges[i];

		gauge_collect(gauge);
		if (!session->options.interval_ns)
			continue;
		values = figures_evaluate(&session->report, &gauge->interval, extras);
		report_print_interval(&session->report, i, (end - watch->start) / 1e9, values);
		memset(&gauge->interval, 0, sizeof(gauge->interval));
	}
	watch->interval_start = end;
	/* Keep to the grid, and skip what we slept through. */
	while (watch->next_interval <= now())
		watch->next_interval += session->options.interval_ns;
}

/* Returns whether it is time for a look. */
static bool sleep_until_due(struct watch *watch)
{
	struct pollfd fds[] = {
		{ .fd = watch->session->signal_fd, .events = POLLIN },
		{ .fd = watch->target ? watch->target->wake_fd : -1, .events = POLLIN },
	};
	__u64 due = MIN(watch->next_interval, watch->next_look);
	__u64 time = now(), left = due > time ? due - time : 0;
	struct timespec timeout = { left / NSEC_PER_SEC, left % NSEC_PER_SEC };

	ppoll(fds, ARRAY_SIZE(fds), &timeout, NULL);
	return fds[1].revents || now() >= watch->next_look;
}

/* Any task can write its PID to another group, or have that done to it. */
static void look_for_strays(struct watch *watch)
{
	struct tids children __free(tids) = {}, threads __free(tids) = {}, ours __free(tids) = {};
	const struct aet_custody *custody = watch->session->custody;

	if (watch->child.has_orphans)
		tids_add_text(&children, read_file("/proc/thread-self/children"));
	else if (watch->child.pid)
		tids_add(&children, watch->child.pid);
	tids_add_trees(&threads, &children);
	ours.count = must(aet_custody_tasks(custody, &ours.all));
	for (size_t i = 0; !watch->child.strayed && i < threads.count; i++)
		watch->child.strayed = !tids_have(&ours, threads.all[i]) &&
				       !aet_custody_counts(custody, threads.all[i]);
}

static void look(struct watch *watch)
{
	struct session *session = watch->session;

	if (watch->target)
		target_follow(watch->target);
	else
		look_for_strays(watch);
	if (!session->custody || now() - session->gauges->meter->time > LONGEST_STEP_NS)
		step(session);
	if (clock_ns(CLOCK_BOOTTIME) - session->mark.uptime > LONGEST_STEP_NS / 2)
		shares_step(session);
	schedule_look(watch);
}

static bool is_over(const struct watch *watch)
{
	if (watch->session->options.command)
		return !watch->child.pid && (!watch->child.has_orphans || signals_received());
	return signals_received() || target_has_ended(watch->target);
}

static void watch_until_over(struct watch *watch)
{
	struct session *session = watch->session;

	while (!is_over(watch)) {
		bool look_due = sleep_until_due(watch);
		bool interval_due = now() >= watch->next_interval;

		child_attend(&watch->child, watch->target ? NULL : session->custody);
		if (look_due || (interval_due && watch->target && session->custody))
			look(watch);
		if (!interval_due || is_over(watch))
			continue;
		/* The last interval is ended with the whole, after the late counts. */
		if (session->report.nr_intervals + 1 == session->options.max_intervals)
			break;
		step(session);
		end_interval(watch, session->gauges->meter->time);
	}
}

static size_t count_survivors(const struct aet_custody *custody)
{
	struct tids tids __free(tids) = {}, processes __free(tids) = {};
	size_t count = 0;
	struct task task;

	tids.count = must(aet_custody_tasks(custody, &tids.all));
	for (size_t i = 0; i < tids.count; i++) {
		if (task_read(tids.all[i], &task) && !task.exiting)
			tids_add(&processes, task_process(tids.all[i]));
	}
	tids_sort(&processes);
	for (size_t i = 0; i < processes.count; i++)
		count += processes.all[i] != (i ? processes.all[i - 1] : 0);
	return count;
}

struct run measure_command(struct session *session, char *const *argv)
{
	struct watch watch = { .session = session };
	struct gauge *gauge = session->gauges;
	double extras[NR_EXTRAS] = {};
	char group[AET_PATH_SIZE];
	struct run run;
	__u64 end;

	must(aet_custody_prepare(session->custody, 0, session_may_take(session), group));
	memset(&gauge->total, 0, sizeof(gauge->total));
	child_adopt_orphans(session->options.wait);
	shares_begin(session);
	watch_begin(&watch, now());
	child_start(&watch.child, argv,
		    (struct birth){ session->aet, group, session->options.input });
	watch_until_over(&watch);
	end = now();
	/* What --prepare leaves running is not ours to wait for. */
	child_adopt_orphans(false);
	run.survivors = count_survivors(session->custody);
	run.cpu_seconds = watch.child.user + watch.child.system;
	settle(session, !run.survivors);
	shares_step(session);
	shares_fill_in(session, gauge, extras);
	/* Intervals have taken their counts from the meter, and CPU time is known only now. */
	if (!session->report.nr_intervals)
		aet_meter_check_cpu_time(gauge->meter, run.cpu_seconds * NSEC_PER_SEC,
					 watch.child.sleeps);
	if (run.survivors)
		gauge_flag(gauge, AET_INCOMPLETE);
	end_interval(&watch, end);

	extras[EXTRA_ELAPSED] = (end - watch.start) / 1e9;
	extras[EXTRA_USER] = watch.child.user;
	extras[EXTRA_SYSTEM] = watch.child.system;
	/* Survivors have counted cycles, but nobody has told us their time. */
	extras[EXTRA_CPU] = run.survivors ? NAN : run.cpu_seconds;
	run.values = figures_evaluate(&session->report, &gauge->total, extras);
	run.status = watch.child.status;
	run.killed = watch.child.killed;
	/*
	 * The next run keeps the group, since resctrl can be slow to reuse an RMID. But it must
	 * not pay for these survivors, and a flag that is up cannot show that it happened again.
	 */
	if ((gauge->total.flags || run.values[session->report.headline].flags) &&
	    aet_custody_release(session->custody))
		print_failure();
	/* This takes up a signal that came during the wait. */
	signals_handle(0);
	return run;
}

static void note_coverage(struct watch *watch)
{
	struct session *session = watch->session;

	if (watch->target->coverage.error) {
		report_note(&session->report,
			    "Coverage is unknown (perf_event_open: %s); use sudo.",
			    strerror(watch->target->coverage.error));
	} else if (share_is_poor(watch->share)) {
		gauge_flag(session->gauges, AET_INCOMPLETE);
		report_note(&session->report, "Tasks ran in the cgroup before they were seen; %s",
			    "start them with 'aet run' and use --group.");
	}
}

int measure_target(struct session *session, struct target *target)
{
	struct watch watch = { .session = session, .target = target };
	const struct aet_meter *meter = session->gauges->meter;
	double extras[NR_EXTRAS] = {};
	__u64 end;

	target_attach(target);
	shares_begin(session);
	watch_begin(&watch, meter->since);
	report_open_stream(&session->report);
	if (session->options.command)
		child_start(&watch.child, session->options.command, (struct birth){});
	watch_until_over(&watch);
	end = now();
	settle(session, false);
	shares_step(session);
	target_follow(target);
	/* What still runs has gone on counting during the wait. */
	if (!target_has_ended(target) || session->options.command)
		end = meter->time;
	end_interval(&watch, end);
	note_coverage(&watch);

	extras[EXTRA_ELAPSED] = (end - watch.start) / 1e9;
	extras[EXTRA_COVERAGE] = target->coverage.error ? NAN : share_percent(watch.share);
	for (size_t i = 0; i < session->nr_gauges; i++) {
		shares_fill_in(session, &session->gauges[i], extras);
		report_add_run(&session->report, i, (struct run){
			.values = figures_evaluate(&session->report, &session->gauges[i].total,
						   extras),
		});
	}
	session->outlived_signal = session->options.command && !watch.child.killed;
	return watch.child.status;
}
