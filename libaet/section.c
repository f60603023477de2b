// SPDX-License-Identifier: MIT
#include "section.h"

struct total *section_total(const struct sections *sections, const char *name)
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
	struct total *total = section_total(sections, name);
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

static int read_stopwatch(struct thread *caller, struct stack *stack, bool last)
{
	struct aet_result part;
	int err = stopwatch_read(stack->stopwatch, &caller->runner, last, &part);

	for (size_t i = 0; i < stack->depth; i++)
		add_result(&stack->open[i].sum, &part);
	return err;
}

/* The process's stopwatch goes on by itself. */
static int resume(struct thread *caller, struct stack *stack)
{
	struct stopwatches *stopwatches = &caller->sections->stopwatches;
	int err = stack != &caller->stack ? 0 :
		  stopwatch_switch(stopwatches, &caller->runner, stack->stopwatch);

	for (size_t i = 0; err && i < stack->depth; i++)
		stack->open[i].sum.flags |= AET_INCOMPLETE;
	return err;
}

static void free_if_empty(struct stack *stack)
{
	if (stack->depth || !stack->stopwatch)
		return;
	stopwatch_free(stack->stopwatch);
	stack->stopwatch = NULL;
}

int section_begin(struct thread *caller, const char *name, enum aet_scope scope)
{
	struct sections *sections = caller->sections;
	struct stack *stack = scope == AET_THREAD ? &caller->stack : &sections->process;
	int index = name_section(sections, name), err;

	if (index < 0)
		return index;
	if (stack->depth == AET_MAX_DEPTH)
		return fail(E2BIG, "sections nest %d deep already; end one first", AET_MAX_DEPTH);
	if (!stack->depth && scope == AET_THREAD)
		stopwatch_desert(&sections->stopwatches);
	err = stack->depth ? read_stopwatch(caller, stack, false) :
			     stopwatch_new(&sections->stopwatches, scope, &stack->stopwatch);
	if (stack->stopwatch)
		err = resume(caller, stack) ?: err;
	if (!err)
		stack->open[stack->depth++] = (struct open_section){ .name = index, .sum.runs = 1 };
	free_if_empty(stack);
	return err;
}

static bool is_innermost(const struct stack *stack, const struct sections *sections,
			 const char *name)
{
	return stack->depth && !strcmp(sections->totals[stack->open[stack->depth - 1].name].name,
				       name);
}

/* What a section inside one of the same name has used will come with that one. */
static void add_to_total(struct sections *sections, const struct stack *stack,
			 const struct open_section *ended)
{
	const struct aet_result *part = &ended->sum, one_run = { .runs = 1 };

	for (size_t i = 0; i < stack->depth; i++) {
		if (stack->open[i].name == ended->name)
			part = &one_run;
	}
	add_result(&sections->totals[ended->name].sum, part);
}

int section_end(struct thread *caller, const char *name, struct aet_result *sum)
{
	struct sections *sections = caller->sections;
	struct stack *stack = &caller->stack;
	const struct open_section *ended;
	int err;

	if (!is_innermost(stack, sections, name))
		stack = &sections->process;
	if (!is_innermost(stack, sections, name))
		return fail(EINVAL, "'%s' is not the innermost open section; %s", name,
			    "end sections in reverse order, and a thread's in that thread");
	err = read_stopwatch(caller, stack, stack->depth == 1);
	ended = &stack->open[--stack->depth];
	add_to_total(sections, stack, ended);
	*sum = ended->sum;
	free_if_empty(stack);
	return (stack->depth ? resume(caller, stack) : 0) ?: err;
}
