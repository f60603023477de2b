// SPDX-License-Identifier: MIT
#include <unistd.h>

#include "borrowed.h"
#include "meter.h"
#include "stack.h"
#include "task.h"

#define MAX_PASSES 100

/* The stack that has the group at @path, or NULL. */
static struct stack *stack_at(const struct stacks *stacks, const char *path)
{
	struct stack *stack = stacks->all;

	while (stack && !borrowed_group_at(stack->borrowed, path))
		stack = stack->next;
	return stack;
}

/* Where a thread that is in @path belongs while no section of ours is open. */
static const char *home_of(const struct stacks *stacks, const char *path)
{
	const struct stack *stack = stack_at(stacks, path);

	return stack ? borrowed_group_at(stack->borrowed, path)->home : path;
}

static void free_stack(struct stack *stack)
{
	aet_custody_free(stack->borrowed);
	aet_meter_free(stack->meter);
	free(stack);
}

static int find_idle(struct stacks *stacks, enum aet_scope scope, struct stack **result)
{
	struct stack *stack = stacks->all;
	int err;

	while (stack && (stack->busy || stack->scope != scope))
		stack = stack->next;
	*result = stack;
	if (stack)
		return 0;
	stack = calloc(1, sizeof(*stack));
	if (!stack)
		return no_memory();
	err = aet_meter_new(stacks->aet, &stack->meter) ?:
	      aet_custody_new(stacks->aet, stack->meter, &stack->borrowed);
	if (err) {
		free_stack(stack);
		return err;
	}
	stack->stacks = stacks;
	stack->scope = scope;
	stack->next = stacks->all;
	stacks->all = stack;
	*result = stack;
	return 0;
}

static int add_groups(struct aet_meter *meter, const struct stack *stack)
{
	int err = 0;

	for (size_t i = 0; !err && i < stack->borrowed->nr_groups; i++)
		err = meter_add_later(meter, stack->borrowed->groups[i].path);
	return err;
}

int stack_claim(struct stacks *stacks, enum aet_scope scope, struct stack **result)
{
	struct stack *stack;
	int err = find_idle(stacks, scope, &stack);

	if (err)
		return err;
	/* Container runtimes remove empty groups, and a forked child may have come back to one. */
	meter_forget_groups(stack->meter);
	err = aet_custody_was_robbed(stack->borrowed) ? aet_custody_release(stack->borrowed) :
						      borrowed_empty(stack->borrowed);
	for (struct stack *other = stacks->all; !err && other; other = other->next) {
		if (other == stack || (scope == AET_PROCESS && other->busy))
			err = add_groups(stack->meter, other);
	}
	err = err ?: aet_meter_step(stack->meter);
	if (err)
		return err;
	stack->busy = true;
	if (scope == AET_PROCESS)
		stacks->process = stack;
	*result = stack;
	return 0;
}

/* Move a thread that is in @path to a group of @stack. */
static int move_in(struct stack *stack, const char *path, pid_t tid)
{
	struct stack *process = stack->stacks->process;
	const struct aet *aet = stack->stacks->aet;
	char home[AET_PATH_SIZE];
	const char *group;
	int index, err = 0;

	/* A copy, as making a group can move the others. */
	snprintf(home, sizeof(home), "%s", home_of(stack->stacks, path));
	index = borrowed_group_for(stack->borrowed, home);
	if (index < 0)
		return index;
	group = stack->borrowed->groups[index].path;
	if (process && process != stack)
		err = aet_meter_add_group(process->meter, group);
	temporary_note_departure(aet, home, group);
	return err ?: group_add_task(aet, group, tid);
}

/* Returns how many threads have no stack. With @take, they are moved to the process's. */
static int count_outsiders(struct stack *process, bool take)
{
	DIR *dir __free(dir) = opendir("/proc/self/task");
	char path[AET_PATH_SIZE];
	struct dirent *entry;
	int count = 0;

	if (!dir)
		return fail(errno, "cannot list the threads in /proc: %m; mount /proc");
	while ((entry = readdir(dir))) {
		pid_t tid = atoi(entry->d_name);
		int err;

		if (!tid || tid == gettid())
			continue;
		err = aet_group_of_task(tid, path);
		if (!err && stack_at(process->stacks, path))
			continue;
		if (!err && take)
			err = move_in(process, path, tid);
		if (err && err != -ESRCH)
			return err;
		count += !err;
	}
	return count;
}

int stack_enter(struct stack *stack)
{
	char path[AET_PATH_SIZE];
	const struct stack *present;
	int err = stack->scope == AET_PROCESS;

	/* A thread that is not yet moved can start another. */
	for (int pass = 0; err > 0 && pass < MAX_PASSES; pass++)
		err = count_outsiders(stack, true);
	err = err < 0 ? err : aet_group_of_task(0, path);
	if (err)
		return err;
	present = stack_at(stack->stacks, path);
	return stack->scope == AET_PROCESS && present ? 0 : move_in(stack, path, 0);
}

/* The threads of this process go on to its stack, if that is busy; all else goes home. */
static int empty(struct stack *stack)
{
	struct stack *process = stack->stacks->process;
	int err = borrowed_empty(stack->borrowed);

	return err ?: process && process != stack ? stack_enter(process) : 0;
}

int stack_leave(struct stack *stack, bool all)
{
	struct stack *process = stack->stacks->process, *present;
	char path[AET_PATH_SIZE];
	int err = aet_group_of_task(0, path);
	bool robbed;

	if (err)
		return err;
	present = stack_at(stack->stacks, path);
	if (present == stack && process && process != stack)
		err = move_in(process, path, 0);
	else if (present == stack)
		err = aet_custody_give_back(stack->borrowed, 0);
	/* Only root may write to a control group's tasks. Others stay until the last end. */
	err = err == -EACCES ? 0 : err;
	robbed = aet_custody_was_robbed(stack->borrowed) ||
		 (stack == process ? !present || count_outsiders(stack, false) : present != stack);
	if (!err && all)
		err = empty(stack);
	return err && err != -EACCES ? err : robbed;
}

void stack_release(struct stack *stack)
{
	/* Removing a group sends its tasks to their control group, whoever they are. */
	if (empty(stack) && aet_custody_release(stack->borrowed) == 0)
		empty(stack);
	stack->busy = false;
	stack->depth = 0;
	if (stack == stack->stacks->process)
		stack->stacks->process = NULL;
}

void stacks_free(struct stacks *stacks)
{
	while (stacks->all) {
		struct stack *stack = stacks->all;

		stacks->all = stack->next;
		free_stack(stack);
	}
}
