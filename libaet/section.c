// SPDX-License-Identifier: MIT
/*
 * Sections of a program. Each begin and end is a boundary: the caller leaves its stack's group,
 * waits for late counts, adds them to all the sections on the stack, and goes back.
 */
#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

#include "context.h"
#include "meter.h"
#include "section.h"
#include "stack.h"

struct total {
	char *name;
	struct aet_result sum;
};

struct sections {
	struct stacks stacks;	/* its lock covers the rest too */
	pid_t pid;
	pthread_key_t own_stack;
	struct aet_event events[AET_MAX_EVENTS];
	size_t nr_events;
	struct total *totals;
	size_t nr_totals;
};

/* A thread must not be cancelled with the lock held, or between two groups. */
static int lock(struct stacks *stacks)
{
	int cancel_state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	pthread_mutex_lock(&stacks->lock);
	return cancel_state;
}

static void unlock(struct stacks *stacks, int cancel_state)
{
	pthread_mutex_unlock(&stacks->lock);
	pthread_setcancelstate(cancel_state, NULL);
}

static void thread_ends(void *pointer)
{
	struct stack *stack = pointer;
	int state;

	if (container_of(stack->stacks, struct sections, stacks)->pid != getpid())
		return;
	state = lock(stack->stacks);
	stack_release(stack);
	unlock(stack->stacks, state);
}

/* In the child of a fork(), the groups are the parent's, and the lock may be held for ever. */
void sections_close(struct sections *sections)
{
	if (sections->pid != getpid())
		return;
	pthread_key_delete(sections->own_stack);
	stacks_free(&sections->stacks);
	while (sections->nr_totals)
		free(sections->totals[--sections->nr_totals].name);
	free(sections->totals);
	pthread_mutex_destroy(&sections->stacks.lock);
	free(sections);
}

/* This process's, or NULL for lack of memory. */
static struct sections *sections_of(struct aet *aet)
{
	struct sections *seen = __atomic_load_n(&aet->sections, __ATOMIC_ACQUIRE), *made;

	if (seen && seen->pid == getpid())
		return seen;
	made = calloc(1, sizeof(*made));
	if (!made || pthread_key_create(&made->own_stack, thread_ends)) {
		free(made);
		return NULL;
	}
	made->pid = getpid();
	made->stacks.aet = aet;
	pthread_mutex_init(&made->stacks.lock, NULL);
	if (__atomic_compare_exchange_n(&aet->sections, &seen, made, false, __ATOMIC_ACQ_REL,
					__ATOMIC_ACQUIRE))
		return made;
	sections_close(made);
	return seen;
}

static struct total *find_total(const struct sections *sections, const char *name)
{
	for (size_t i = 0; i < sections->nr_totals; i++) {
		if (!strcmp(sections->totals[i].name, name))
			return &sections->totals[i];
	}
	return NULL;
}

/* The index of the total of that name, which is added if need be. */
static int name_section(struct sections *sections, const char *name)
{
	struct total *total = find_total(sections, name);
	char *copy;

	if (total)
		return total - sections->totals;
	if (strnlen(name, AET_MAX_NAME + 1) > AET_MAX_NAME)
		return fail(ENAMETOOLONG, "a section's name is too long; use at most %d bytes",
			    AET_MAX_NAME);
	if (sections->nr_totals == AET_MAX_SECTIONS)
		return fail(E2BIG, "sections have %d names already; use one of those again",
			    AET_MAX_SECTIONS);
	copy = strdup(name);
	total = copy ? try_append(&sections->totals, &sections->nr_totals, sizeof(*total)) : NULL;
	if (!total) {
		free(copy);
		return no_memory();
	}
	total->name = copy;
	return sections->nr_totals - 1;
}

static void add_result(struct aet_result *sum, const struct aet_result *part)
{
	sum->seconds += part->seconds;
	sum->cpu_seconds += part->cpu_seconds;
	sum->runs += part->runs;
	sum->flags |= part->flags;
	for (size_t i = 0; i < AET_MAX_EVENTS; i++)
		sum->values[i] += part->values[i];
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

static struct moment now(void)
{
	struct moment moment = { .ns = clock_ns(CLOCK_MONOTONIC) };
	struct rusage usage;

	for (int scope = AET_THREAD; scope <= AET_PROCESS; scope++) {
		moment.cpu_ns[scope] = clock_ns(scope == AET_THREAD ? CLOCK_THREAD_CPUTIME_ID :
								      CLOCK_PROCESS_CPUTIME_ID);
		getrusage(scope == AET_THREAD ? RUSAGE_THREAD : RUSAGE_SELF, &usage);
		moment.sleeps[scope] = usage.ru_nvcsw;
	}
	return moment;
}

/* Another thread's boundary can have come after the @end, while its caller awaited the lock. */
static __u64 between(__u64 start, __u64 end)
{
	return end > start ? end - start : 0;
}

/* Add what the stack has counted up to @moment to its open sections. The caller is left out. */
static int pause_stack(struct sections *sections, struct stack *stack, struct moment moment,
		       bool last)
{
	__u64 cpu_ns = between(stack->resumed.cpu_ns[stack->scope], moment.cpu_ns[stack->scope]);
	__u64 sleeps = between(stack->resumed.sleeps[stack->scope], moment.sleeps[stack->scope]);
	int robbed = stack_leave(stack, last), err;
	struct aet_result part = {
		.seconds = between(stack->resumed.ns, moment.ns) / 1e9,
		.cpu_seconds = cpu_ns / 1e9,
		.flags = robbed ? AET_INCOMPLETE : 0,
	};

	if (robbed < 0)
		return robbed;
	/* One thread's wait holds up no other. */
	if (stack->scope == AET_THREAD)
		pthread_mutex_unlock(&sections->stacks.lock);
	err = aet_meter_settle(stack->meter, false);
	if (stack->scope == AET_THREAD)
		pthread_mutex_lock(&sections->stacks.lock);
	if (err)
		return err;
	aet_meter_check_cpu_time(stack->meter, cpu_ns, sleeps);
	for (size_t i = 0; i < sections->nr_events; i++)
		part.values[i] = read_value(stack->meter, sections->events[i].name, &part.flags);
	aet_meter_clear(stack->meter);
	for (size_t i = 0; i < stack->depth; i++)
		add_result(&stack->open[i].sum, &part);
	return 0;
}

static int resume_stack(struct stack *stack)
{
	int err = stack_enter(stack);

	stack->resumed = now();
	return err;
}

/* After a boundary, which failed if @err says so. The sections that stay open go on. */
static int go_on(struct sections *sections, struct stack *stack, int err)
{
	if (stack->depth)
		err = resume_stack(stack) ?: err;
	for (size_t i = 0; err && i < stack->depth; i++)
		stack->open[i].sum.flags |= AET_INCOMPLETE;
	if (stack->depth)
		return err;
	if (stack->scope == AET_THREAD)
		pthread_setspecific(sections->own_stack, NULL);
	stack_release(stack);
	return err;
}

static int claim(struct sections *sections, enum aet_scope scope, struct stack **stack)
{
	int err = stack_claim(&sections->stacks, scope, stack);

	if (err)
		return err;
	if (!sections->nr_events) {
		sections->nr_events = (*stack)->meter->nr_events;
		memcpy(sections->events, (*stack)->meter->events, sizeof(sections->events));
	}
	if (scope == AET_THREAD && pthread_setspecific(sections->own_stack, *stack))
		return no_memory();
	return 0;
}

static int push(struct sections *sections, const char *name, enum aet_scope scope,
		struct moment moment)
{
	struct stack *stack = scope == AET_THREAD ? pthread_getspecific(sections->own_stack) :
						    sections->stacks.process;
	int index = name_section(sections, name), err;

	if (index < 0)
		return index;
	if (stack && stack->depth == AET_MAX_DEPTH)
		return fail(E2BIG, "sections nest %d deep already; end one first", AET_MAX_DEPTH);
	err = stack ? pause_stack(sections, stack, moment, false) : claim(sections, scope, &stack);
	if (!stack)
		return err;
	err = err ?: resume_stack(stack);
	if (err)
		return go_on(sections, stack, err);
	stack->open[stack->depth++] = (struct open_section){ .name = index, .sum.runs = 1 };
	return 0;
}

int aet_begin(struct aet *aet, const char *name, enum aet_scope scope)
{
	struct moment moment = now();
	struct sections *sections = sections_of(aet);
	int state, err;

	if (!sections)
		return no_memory();
	if (scope != AET_THREAD && scope != AET_PROCESS)
		return fail(EINVAL, "%d is not a scope; use AET_THREAD or AET_PROCESS", scope);
	state = lock(&sections->stacks);
	err = push(sections, name, scope, moment);
	unlock(&sections->stacks, state);
	return err;
}

static int check_result(const struct aet_result *result)
{
	if (result && result->size < offsetof(struct aet_result, values) + sizeof(result->values))
		return fail(EINVAL, "the result has %zu bytes; set its size to its sizeof",
			    result->size);
	return 0;
}

static void fill_result(const struct sections *sections, const struct aet_result *sum,
			struct aet_result *result)
{
	size_t size = result->size;

	memset(result, 0, size);
	*result = *sum;
	result->size = size;
	result->nr_events = sections->nr_events;
	result->events = sections->events;
	result->joules = NAN;
	for (size_t i = 0; i < sections->nr_events; i++) {
		if (!strcmp(sections->events[i].name, AET_ENERGY_EVENT))
			result->joules = sum->values[i];
	}
	if (isnan(result->joules))
		result->flags |= AET_UNAVAILABLE;
}

static bool is_innermost(const struct sections *sections, const struct stack *stack,
			 const char *name)
{
	return stack && !strcmp(sections->totals[stack->open[stack->depth - 1].name].name, name);
}

static int pop(struct sections *sections, const char *name, struct aet_result *result,
	       struct moment moment)
{
	struct stack *stack = pthread_getspecific(sections->own_stack);
	struct open_section *section;
	int err;

	if (!is_innermost(sections, stack, name))
		stack = sections->stacks.process;
	if (!is_innermost(sections, stack, name))
		return fail(EINVAL, "'%s' is not the innermost open section; %s", name,
			    "end sections in reverse order, and a thread's in that thread");
	err = pause_stack(sections, stack, moment, stack->depth == 1);
	section = &stack->open[--stack->depth];
	if (err)
		section->sum.flags |= AET_INCOMPLETE;
	add_result(&sections->totals[section->name].sum, &section->sum);
	if (result)
		fill_result(sections, &section->sum, result);
	return go_on(sections, stack, err);
}

int aet_end(struct aet *aet, const char *name, struct aet_result *result)
{
	struct moment moment = now();
	struct sections *sections = sections_of(aet);
	int state, err = sections ? check_result(result) : no_memory();

	if (err)
		return err;
	state = lock(&sections->stacks);
	err = pop(sections, name, result, moment);
	unlock(&sections->stacks, state);
	return err;
}

int aet_section_total(struct aet *aet, const char *name, struct aet_result *result)
{
	struct sections *sections = sections_of(aet);
	int state, err = sections ? check_result(result) : no_memory();
	const struct total *total;

	if (err)
		return err;
	state = lock(&sections->stacks);
	total = find_total(sections, name);
	if (total && result)
		fill_result(sections, &total->sum, result);
	unlock(&sections->stacks, state);
	return total ? 0 : fail(ENOENT, "no section is named '%s'; begin one first", name);
}

const char *aet_section_name(struct aet *aet, size_t index)
{
	struct sections *sections = sections_of(aet);
	const char *name;
	int state;

	if (!sections)
		return NULL;
	state = lock(&sections->stacks);
	name = index < sections->nr_totals ? sections->totals[index].name : NULL;
	unlock(&sections->stacks, state);
	return name;
}
