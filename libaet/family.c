// SPDX-License-Identifier: MIT
#include <sys/resource.h>
#include <unistd.h>

#include "family.h"

/* What may be left out: a little, a share of the measured CPU time, and a steady trickle. */
#define NOISE_NS	(2 * NSEC_PER_MSEC)
#define CPU_SHARE	0.05
#define ELAPSED_SHARE	0.01
/* A measurement that ran for less of its time was waiting. */
#define WAITING_SHARE	0.1

/* Linux's id of a process's or a thread's CPU clock. The C library wants a pthread_t for it. */
#define CPU_CLOCK(id, is_process) ((clockid_t)(~(unsigned int)(id) << 3 | ((is_process) ? 2 : 6)))

/* Returns whether it runs or is ready to. @reaped_ns is of the children that it has waited for. */
static bool read_state(pid_t id, __u64 *reaped_ns)
{
	char *text __free(malloc) = read_file("/proc/%d/task/%d/stat", id, id);
	/* The name before it can hold anything. */
	const char *end = text ? strrchr(text, ')') : NULL;
	__u64 user = 0, system = 0;
	char state = 0;

	if (end && sscanf(end, ") %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %llu %llu",
			  &state, &user, &system) == 3 && reaped_ns)
		*reaped_ns = (user + system) * (NSEC_PER_SEC / sysconf(_SC_CLK_TCK));
	return state == 'R';
}

static int add_member(struct family *family, pid_t id, bool is_process)
{
	struct member *member;
	struct timespec time;
	__u64 reaped_ns = 0;

	if (clock_gettime(CPU_CLOCK(id, is_process), &time))
		return 0;
	member = try_append(&family->all, &family->count, sizeof(*member));
	if (!member)
		return no_memory();
	member->id = id;
	member->is_process = is_process;
	member->running = id == gettid() || read_state(id, is_process ? &reaped_ns : NULL);
	member->cpu_ns = time.tv_sec * NSEC_PER_SEC + time.tv_nsec + reaped_ns;
	family->cpu_ns += is_process ? member->cpu_ns : 0;
	return 0;
}

/* Its children are added to @processes. */
static int add_process(struct family *family, pid_t pid, struct tids *processes)
{
	struct tids threads __free(tids) = {};
	int err = tids_add_threads(&threads, pid);

	for (size_t i = 0; !err && i < threads.count; i++) {
		char *children __free(malloc) =
			read_file("/proc/%d/task/%d/children", pid, threads.all[i]);

		err = tids_add_text(processes, children);
		if (!err && pid == getpid())
			err = add_member(family, threads.all[i], false);
	}
	return err ?: pid == getpid() ? 0 : add_member(family, pid, true);
}

static int compare_members(const void *a, const void *b)
{
	return COMPARE(((const struct member *)a)->id, ((const struct member *)b)->id);
}

int family_read(struct family *family)
{
	struct tids processes __free(tids) = {};
	int err = tids_add(&processes, getpid());
	struct rusage reaped;

	getrusage(RUSAGE_CHILDREN, &reaped);
	*family = (struct family){
		.cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID) +
			  (reaped.ru_utime.tv_sec + reaped.ru_stime.tv_sec) * NSEC_PER_SEC +
			  (reaped.ru_utime.tv_usec + reaped.ru_stime.tv_usec) * 1000,
	};
	for (size_t i = 0; !err && i < processes.count; i++)
		err = add_process(family, processes.all[i], &processes);
	if (!err && !family->count)
		return fail(ENOENT, "cannot list the threads in /proc; mount /proc");
	if (!err)
		qsort(family->all, family->count, sizeof(*family->all), compare_members);
	return err;
}

void free_family(struct family *family)
{
	free(family->all);
	*family = (struct family){};
}

static const struct member *find(const struct family *family, const struct member *member)
{
	return family->count ? bsearch(member, family->all, family->count, sizeof(*member),
				       compare_members) : NULL;
}

/* Whether the work of @member, which was @earlier or is new, may have been for the measurement. */
static bool may_have_helped(const struct member *member, const struct member *earlier,
			    struct measured measured)
{
	if (member->place == PLACE_COUNTED || tids_have(measured.excused, member->id))
		return false;
	/* Another measurement has started it, and has its work, unless it lay in wait for ours. */
	if (member->place == PLACE_OTHER)
		return earlier && !earlier->running;
	/*
	 * One that was at work before, and still is, has work of its own. But a pool that
	 * shares its caller's work, as OpenMP's does, spins between jobs and looks the same.
	 */
	return !(earlier && earlier->running && member->running && read_state(member->id, NULL) &&
		 measured.cpu_ns < WAITING_SHARE * measured.elapsed_ns);
}

bool family_worked_outside(const struct family *before, const struct family *after,
			   struct measured measured)
{
	__s64 ended_ns = after->cpu_ns - before->cpu_ns, counted_ns = 0, outside_ns = 0;
	bool helper_ended = false;

	for (const struct member *now = after->all; now < after->all + after->count; now++) {
		const struct member *earlier = find(before, now);
		__s64 used_ns = now->cpu_ns - (earlier ? earlier->cpu_ns : 0);

		ended_ns -= used_ns;
		if (now->place == PLACE_COUNTED)
			counted_ns += used_ns;
		else if (used_ns > 0 && may_have_helped(now, earlier, measured))
			outside_ns += used_ns;
	}
	for (size_t i = 0; i < before->count; i++) {
		const struct member *earlier = &before->all[i];

		if (!find(after, earlier))
			helper_ended |= may_have_helped(earlier, earlier, measured);
	}
	/* Only the sum is known of those that have ended, and the measurement has a part of it. */
	if (helper_ended)
		outside_ns += MAX(ended_ns - MAX((__s64)measured.cpu_ns - counted_ns, 0), 0);
	return outside_ns >
	       NOISE_NS + CPU_SHARE * measured.cpu_ns + ELAPSED_SHARE * measured.elapsed_ns;
}
