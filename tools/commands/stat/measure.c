// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "child.h"
#include "cli/error.h"
#include "delegation.h"
#include "figures.h"
#include "measure.h"
#include "print.h"
#include "shares.h"
#include "signals.h"

#define NEVER			(~0ULL)
/* A command's tasks are looked at soon, and then less and less often. */
#define FIRST_LOOK_NS		(2 * NSEC_PER_MSEC)
#define USUAL_LOOK_NS		(100 * NSEC_PER_MSEC)
/* Before this, a look is only for a command that waits, and would disturb one that works. */
#define YOUNG_NS		(50 * NSEC_PER_MSEC)
/* Looks that take long are spaced out, to keep them to about this part of a CPU. */
#define LOOKS_SHARE		0.02
#define LONGEST_LOOK_NS		NSEC_PER_SEC

/* Times are CLOCK_MONOTONIC, in nanoseconds. */
struct measurement {
	struct session *session;
	struct target *target;		/* NULL when the child is what we measure */
	struct child child;
	struct delegation delegation;	/* of the child */
	__u64 start, interval_start;
	__u64 next_interval, next_look;
	__u64 last_look, child_cpu_ns;	/* and the child's CPU time then */
	struct cpu_times times;		/* a target's coverage up to interval_start */
};

static __u64 now(void)
{
	return clock_ns(CLOCK_MONOTONIC);
}

static void schedule_look(struct measurement *m, __u64 last_look_took_ns)
{
	__u64 time = now(), soon = MAX((time - m->start) / 2, FIRST_LOOK_NS);
	__u64 usual = MIN(MAX(last_look_took_ns / LOOKS_SHARE, USUAL_LOOK_NS), LONGEST_LOOK_NS);

	m->next_look = time + (m->target ? m->target->kind->period_ns : MIN(soon, usual));
}

static void begin(struct measurement *m, __u64 start)
{
	__u64 interval = m->session->options.interval_ns;

	m->start = start;
	m->interval_start = m->start;
	m->last_look = m->start;
	m->next_interval = interval ? m->start + interval : NEVER;
	schedule_look(m, 0);
}

static void step(struct session *session)
{
	for (size_t i = 0; i < session->nr_subjects; i++)
		must(aet_meter_step(session->subjects[i].meter));
}

/* One wait serves them all. */
static void settle(struct session *session, bool vacated)
{
	must(aet_meter_settle(session->subjects->meter, vacated));
	for (size_t i = 1; i < session->nr_subjects; i++)
		must(aet_meter_step(session->subjects[i].meter));
}

/* Until the command has ended, its CPU time is taken to be the elapsed time. */
static void check_delegation(struct measurement *m, __u64 end, bool ended)
{
	double elapsed = (end - m->start) / 1e9;
	double cpu = ended ? m->child.user + m->child.system : elapsed;
	struct session *session = m->session;

	char *note __free(malloc) = delegation_explain(&m->delegation, cpu, elapsed, ended);

	if (!note)
		return;
	subject_flag(session->subjects, AET_INCOMPLETE);
	if (!session->explained_delegation)
		report_note(&session->report, "%s", note);
	session->explained_delegation = true;
}

static void check_completeness(struct measurement *m)
{
	struct session *session = m->session;
	struct cpu_times earlier = m->times, lately;
	bool poor = false;

	if (m->target && session->options.mode == MODE_CGROUP) {
		m->times = coverage_read(&m->target->coverage);
		lately.covered = m->times.covered - earlier.covered;
		lately.used = m->times.used - earlier.used;
		poor = m->target->coverage.error || coverage_is_poor(lately);
		aet_meter_check_cpu_time(session->subjects->meter, lately.covered, 0);
	}
	if (poor || m->child.strayed ||
	    (session->borrowed && aet_custody_was_robbed(session->borrowed)))
		subject_flag(session->subjects, AET_INCOMPLETE);
}

static void end_interval(struct measurement *m, __u64 end)
{
	double extras[NR_EXTRAS] = { [EXTRA_ELAPSED] = (end - m->interval_start) / 1e9 };
	struct session *session = m->session;

	check_completeness(m);
	for (size_t i = 0; i < session->nr_subjects; i++) {
		struct value *values __free(malloc) = NULL;
		struct subject *subject = &session->subjects[i];

		subject_collect(subject);
		if (!session->options.interval_ns)
			continue;
		values = figures_evaluate(&session->report, &subject->interval, extras);
		report_print_interval(&session->report, i, (end - m->start) / 1e9, values);
		memset(&subject->interval, 0, sizeof(subject->interval));
	}
	m->interval_start = end;
	/* Keep to the grid, and skip what we slept through. */
	while (m->next_interval <= now())
		m->next_interval += session->options.interval_ns;
}

/* Returns whether it is time for a look. */
static bool sleep_until_due(struct measurement *m)
{
	struct pollfd fds[] = {
		{ .fd = m->session->signal_fd, .events = POLLIN },
		{ .fd = m->target ? m->target->wake_fd : -1, .events = POLLIN },
	};
	__u64 due = MIN(m->next_interval, m->next_look);
	__u64 time = now(), left = due > time ? due - time : 0;
	struct timespec timeout = { left / NSEC_PER_SEC, left % NSEC_PER_SEC };

	ppoll(fds, ARRAY_SIZE(fds), &timeout, NULL);
	return fds[1].revents || now() >= m->next_look;
}

static void look_at_command(struct measurement *m)
{
	struct tids children __free(tids) = {}, threads __free(tids) = {}, ours __free(tids) = {};
	const struct aet_custody *borrowed = m->session->borrowed;

	if (m->child.has_orphans)
		tids_add_text(&children, read_file("/proc/thread-self/children"));
	else if (m->child.pid)
		tids_add(&children, m->child.pid);
	tids_add_trees(&threads, &children);
	delegation_look(&m->delegation, &threads);
	/* Any task can write its PID to another group, or have that done to it. */
	ours.count = must(aet_custody_tasks(borrowed, &ours.all));
	for (size_t i = 0; !m->child.strayed && i < threads.count; i++)
		m->child.strayed = !tids_have(&ours, threads.all[i]) &&
				   !aet_custody_counts(borrowed, threads.all[i]);
}

static bool is_young_and_busy(struct measurement *m, __u64 time)
{
	__u64 earlier_ns = m->child_cpu_ns;

	return time - m->start < YOUNG_NS && m->child.pid &&
	       process_cpu_time(m->child.pid, &m->child_cpu_ns) &&
	       m->child_cpu_ns - earlier_ns > (time - m->last_look) / 2;
}

static void look(struct measurement *m)
{
	struct session *session = m->session;
	__u64 start = now();

	if (m->target)
		target_follow(m->target);
	else if (!is_young_and_busy(m, start))
		look_at_command(m);
	m->last_look = start;
	if (!session->borrowed || now() - session->subjects->meter->time > LONGEST_STEP_NS)
		step(session);
	if (clock_ns(CLOCK_BOOTTIME) - session->mark.uptime > LONGEST_STEP_NS / 2)
		shares_step(session);
	schedule_look(m, now() - start);
}

static bool is_over(const struct measurement *m)
{
	if (m->session->options.command)
		return !m->child.pid && (!m->child.has_orphans || signals_received());
	return signals_received() || target_has_ended(m->target);
}

static void run_until_over(struct measurement *m)
{
	struct session *session = m->session;

	while (!is_over(m)) {
		bool look_due = sleep_until_due(m);
		bool interval_due = now() >= m->next_interval;

		child_attend(&m->child, m->target ? NULL : session->borrowed);
		if (look_due || (interval_due && m->target && session->borrowed))
			look(m);
		if (!interval_due || is_over(m))
			continue;
		/* The last interval is ended with the whole, after the late counts. */
		if (session->report.nr_intervals + 1 == session->options.max_intervals)
			break;
		step(session);
		check_delegation(m, now(), false);
		end_interval(m, session->subjects->meter->time);
	}
}

static size_t count_survivors(const struct aet_custody *borrowed)
{
	struct tids tids __free(tids) = {}, processes __free(tids) = {};
	size_t count = 0;
	struct task task;

	tids.count = must(aet_custody_tasks(borrowed, &tids.all));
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
	struct measurement m = { .session = session };
	struct subject *subject = session->subjects;
	double extras[NR_EXTRAS] = {};
	char group[AET_PATH_SIZE];
	struct run run;
	__u64 end;

	must(aet_custody_prepare(session->borrowed, 0, session_may_take(session), group));
	memset(&subject->total, 0, sizeof(subject->total));
	child_adopt_orphans(session->options.wait);
	shares_begin(session);
	begin(&m, now());
	child_start(&m.child, argv,
		    (struct start){ session->aet, group, session->options.input });
	delegation_begin(&m.delegation, session->borrowed, m.child.pid, argv[0]);
	run_until_over(&m);
	end = now();
	/* What --prepare leaves running is not ours to wait for. */
	child_adopt_orphans(false);
	run.survivors = count_survivors(session->borrowed);
	run.cpu_seconds = m.child.user + m.child.system;
	settle(session, !run.survivors);
	shares_step(session);
	shares_fill_in(session, subject, extras);
	/* Intervals have taken their counts from the meter, and CPU time is known only now. */
	if (!session->report.nr_intervals)
		aet_meter_check_cpu_time(subject->meter, run.cpu_seconds * NSEC_PER_SEC,
					 m.child.sleeps);
	if (run.survivors)
		subject_flag(subject, AET_INCOMPLETE);
	delegation_look(&m.delegation, &(struct tids){});
	check_delegation(&m, end, true);
	free_delegation(&m.delegation);
	end_interval(&m, end);

	extras[EXTRA_ELAPSED] = (end - m.start) / 1e9;
	extras[EXTRA_USER] = m.child.user;
	extras[EXTRA_SYSTEM] = m.child.system;
	/* Survivors have counted cycles, but nobody has told us their time. */
	extras[EXTRA_CPU] = run.survivors ? NAN : run.cpu_seconds;
	run.values = figures_evaluate(&session->report, &subject->total, extras);
	run.status = m.child.status;
	run.killed = m.child.killed;
	/*
	 * The next run keeps the group, since resctrl can be slow to reuse an RMID. But it must
	 * not pay for these survivors, and a flag that is up cannot show that it happened again.
	 */
	if ((subject->total.flags || run.values[session->report.headline].flags) &&
	    aet_custody_release(session->borrowed))
		print_failure();
	/* This takes up a signal that came during the wait. */
	signals_handle(0);
	return run;
}

static void note_coverage(struct measurement *m)
{
	struct session *session = m->session;

	if (m->target->coverage.error) {
		report_note(&session->report,
			    "Coverage is unknown (perf_event_open: %s); use sudo.",
			    strerror(m->target->coverage.error));
	} else if (coverage_is_poor(m->times)) {
		subject_flag(session->subjects, AET_INCOMPLETE);
		report_note(&session->report, "Tasks ran in the cgroup before they were seen; %s",
			    "start them with 'aet run' and use --group.");
	}
}

int measure_target(struct session *session, struct target *target)
{
	struct measurement m = { .session = session, .target = target };
	const struct aet_meter *meter = session->subjects->meter;
	double extras[NR_EXTRAS] = {};
	__u64 end;

	target_attach(target);
	shares_begin(session);
	begin(&m, meter->since);
	report_open_stream(&session->report);
	if (session->options.command)
		child_start(&m.child, session->options.command, (struct start){});
	run_until_over(&m);
	end = now();
	settle(session, false);
	shares_step(session);
	target_follow(target);
	/* What still runs has gone on counting during the wait. */
	if (!target_has_ended(target) || session->options.command)
		end = meter->time;
	end_interval(&m, end);
	note_coverage(&m);

	extras[EXTRA_ELAPSED] = (end - m.start) / 1e9;
	extras[EXTRA_COVERAGE] = target->coverage.error ? NAN : coverage_percent(m.times);
	for (size_t i = 0; i < session->nr_subjects; i++) {
		shares_fill_in(session, &session->subjects[i], extras);
		report_add_run(&session->report, i, (struct run){
			.values = figures_evaluate(&session->report, &session->subjects[i].total,
						   extras),
		});
	}
	session->outlived_signal = session->options.command && !m.child.killed;
	return m.child.status;
}
