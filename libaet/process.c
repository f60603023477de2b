// SPDX-License-Identifier: MIT
/* The public calls for sections and stopwatches, which any thread may make at any time. */
#include <math.h>
#include <unistd.h>

#include "process.h"
#include "section.h"

struct process {
	struct sections sections;
	pid_t pid;
	pthread_key_t threads;
};

/* One call, which holds the lock. A thread must not be cancelled then, or between two groups. */
struct call {
	struct thread *thread;	/* NULL for lack of memory */
	struct stopwatches *stopwatches;
	int cancel_state;
};

static struct call lock(struct sections *sections, struct thread *thread)
{
	struct call call = { thread, &sections->stopwatches, 0 };

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &call.cancel_state);
	pthread_mutex_lock(&call.stopwatches->lock);
	return call;
}

static void free_call(struct call *call)
{
	if (!call->stopwatches)
		return;
	pthread_mutex_unlock(&call->stopwatches->lock);
	pthread_setcancelstate(call->cancel_state, NULL);
}

static void thread_ends(void *pointer)
{
	struct thread *thread = pointer;
	struct call call __free(call) = {};
	struct runner **link;

	if (container_of(thread->sections, struct process, sections)->pid != getpid())
		return;
	call = lock(thread->sections, thread);
	if (thread->runner.on)
		stopwatch_switch(call.stopwatches, &thread->runner, NULL);
	if (thread->stack.stopwatch)
		stopwatch_free(thread->stack.stopwatch);
	for (link = &call.stopwatches->runners; *link != &thread->runner;)
		link = &(*link)->next;
	*link = thread->runner.next;
	free(thread);
}

/* In the child of a fork(), the groups are the parent's, and the lock may be held for ever. */
void process_close(struct process *process)
{
	struct sections *sections = &process->sections;
	struct runner *runner;

	if (process->pid != getpid())
		return;
	pthread_key_delete(process->threads);
	stopwatches_close(&sections->stopwatches);
	while ((runner = sections->stopwatches.runners)) {
		sections->stopwatches.runners = runner->next;
		free(container_of(runner, struct thread, runner));
	}
	while (sections->nr_totals)
		free(sections->totals[--sections->nr_totals].name);
	free(sections->totals);
	pthread_mutex_destroy(&sections->stopwatches.lock);
	free(process);
}

/* This process's, or NULL for lack of memory. */
static struct process *process_of(struct aet *aet)
{
	struct process *seen = __atomic_load_n(&aet->process, __ATOMIC_ACQUIRE), *made;

	if (seen && seen->pid == getpid())
		return seen;
	made = calloc(1, sizeof(*made));
	if (!made || pthread_key_create(&made->threads, thread_ends)) {
		free(made);
		return NULL;
	}
	made->pid = getpid();
	made->sections.stopwatches.aet = aet;
	pthread_mutex_init(&made->sections.stopwatches.lock, NULL);
	if (__atomic_compare_exchange_n(&aet->process, &seen, made, false, __ATOMIC_ACQ_REL,
					__ATOMIC_ACQUIRE))
		return made;
	process_close(made);
	return seen;
}

static struct thread *add_thread(struct process *process)
{
	struct stopwatches *stopwatches = &process->sections.stopwatches;
	struct thread *thread = calloc(1, sizeof(*thread));

	if (!thread || pthread_setspecific(process->threads, thread)) {
		free(thread);
		return NULL;
	}
	thread->sections = &process->sections;
	thread->runner = (struct runner){ .next = stopwatches->runners, .tid = gettid() };
	pthread_getcpuclockid(pthread_self(), &thread->runner.cpu_clock);
	stopwatches->runners = &thread->runner;
	return thread;
}

static struct call enter(struct aet *aet)
{
	struct process *process = process_of(aet);
	struct call call = {};

	if (process) {
		call = lock(&process->sections, pthread_getspecific(process->threads));
		call.thread = call.thread ?: add_thread(process);
	}
	return call;
}

static int check_scope(const struct call *call, enum aet_scope scope)
{
	if (scope != AET_THREAD && scope != AET_PROCESS)
		return fail(EINVAL, "%d is not a scope; use AET_THREAD or AET_PROCESS", scope);
	return call->thread ? 0 : no_memory();
}

static int check_result(const struct call *call, const struct aet_result *result)
{
	if (result && result->size < offsetof(struct aet_result, values) + sizeof(result->values))
		return fail(EINVAL, "the result has %zu bytes; set its size to its sizeof",
			    result->size);
	return call->thread ? 0 : no_memory();
}

static void fill_result(const struct stopwatches *stopwatches, const struct aet_result *sum,
			struct aet_result *result)
{
	size_t size;

	if (!result)
		return;
	size = result->size;
	memset(result, 0, size);
	*result = *sum;
	result->size = size;
	result->nr_events = stopwatches->nr_events;
	result->events = stopwatches->events;
	result->joules = NAN;
	for (size_t i = 0; i < result->nr_events; i++) {
		if (!strcmp(result->events[i].name, AET_ENERGY_EVENT))
			result->joules = sum->values[i];
	}
	if (isnan(result->joules))
		result->flags |= AET_UNAVAILABLE;
}

int aet_begin(struct aet *aet, const char *name, enum aet_scope scope)
{
	struct call call __free(call) = enter(aet);

	return check_scope(&call, scope) ?: section_begin(call.thread, name, scope);
}

int aet_end(struct aet *aet, const char *name, struct aet_result *result)
{
	struct call call __free(call) = enter(aet);
	struct aet_result sum;
	int err;

	sum.runs = 0;
	err = check_result(&call, result) ?: section_end(call.thread, name, &sum);
	if (sum.runs)
		fill_result(call.stopwatches, &sum, result);
	return err;
}

int aet_section_total(struct aet *aet, const char *name, struct aet_result *result)
{
	struct call call __free(call) = enter(aet);
	int err = check_result(&call, result);
	const struct total *total = err ? NULL : section_total(call.thread->sections, name);

	if (!total)
		return err ?: fail(ENOENT, "no section is named '%s'; begin one first", name);
	fill_result(call.stopwatches, &total->sum, result);
	return 0;
}

const char *aet_section_name(struct aet *aet, size_t index)
{
	struct call call __free(call) = enter(aet);

	if (!call.thread || index >= call.thread->sections->nr_totals)
		return NULL;
	return call.thread->sections->totals[index].name;
}

int aet_stopwatch_new(struct aet *aet, enum aet_scope scope, struct aet_stopwatch **stopwatch)
{
	struct call call __free(call) = enter(aet);

	*stopwatch = NULL;
	return check_scope(&call, scope) ?: stopwatch_new(call.stopwatches, scope, stopwatch);
}

void aet_stopwatch_free(struct aet *aet, struct aet_stopwatch *stopwatch)
{
	struct call call __free(call) = enter(aet);

	if (stopwatch)
		stopwatch_free(stopwatch);
}

int aet_stopwatch_switch(struct aet *aet, struct aet_stopwatch *stopwatch)
{
	struct call call __free(call) = enter(aet);

	return call.thread ? stopwatch_switch(call.stopwatches, &call.thread->runner, stopwatch) :
			     no_memory();
}

int aet_stopwatch_take(struct aet *aet, struct aet_stopwatch *stopwatch, pid_t tid)
{
	struct call call __free(call) = enter(aet);

	return stopwatch_take(stopwatch, tid);
}

int aet_stopwatch_count_tasks(struct aet *aet, struct aet_stopwatch *stopwatch)
{
	struct call call __free(call) = enter(aet);
	pid_t *tids __free(malloc) = NULL;

	return aet_custody_tasks(stopwatch->borrowed, &tids);
}

int aet_stopwatch_read(struct aet *aet, struct aet_stopwatch *stopwatch, bool last,
		       struct aet_result *result)
{
	struct call call __free(call) = enter(aet);
	int err = check_result(&call, result);
	struct aet_result part;

	if (err)
		return err;
	err = stopwatch_read(stopwatch, &call.thread->runner, last, &part);
	fill_result(call.stopwatches, &part, result);
	return err;
}
