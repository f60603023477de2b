/* SPDX-License-Identifier: MIT */
/*
 * Stacks of open sections, each with a meter and the groups that its threads run in.
 *
 * A thread has a stack from the start of its outermost section to the end, and then leaves
 * it, with its groups, to the next. The process's stack holds all other threads, and its
 * meter also counts the groups of the threads' stacks.
 */
#ifndef LIBAET_STACK_H
#define LIBAET_STACK_H

#include <pthread.h>

#include "error.h"

/* When a caller stopped or took up its own work. */
struct moment {
	__u64 ns;
	__u64 cpu_ns[2], sleeps[2];	/* by scope */
};

struct open_section {
	size_t name;		/* its index among the totals */
	struct aet_result sum;	/* so far */
};

/* While it is busy, a thread's stack is that thread's alone, but for @borrowed. */
struct stack {
	struct stack *next;
	struct stacks *stacks;
	enum aet_scope scope;
	bool busy;
	struct aet_meter *meter;
	struct aet_custody *borrowed;
	struct moment resumed;
	struct open_section open[AET_MAX_DEPTH];
	size_t depth;
};

struct stacks {
	/* Covers the list, each stack's @busy and @borrowed, and all of the process's stack. */
	pthread_mutex_t lock;
	const struct aet *aet;
	struct stack *all;
	struct stack *process;	/* while it is busy */
};

/* These need the lock. */
/* A busy stack whose meter has begun, for the calling thread. No thread is in its groups yet. */
int stack_claim(struct stacks *stacks, enum aet_scope scope, struct stack **stack);
/* Move the caller in, or for the process's stack, every thread that has no stack of its own. */
int stack_enter(struct stack *stack);
/*
 * Move the caller out, so that our own work is not counted, or with @all, everyone.
 * Returns 1 if someone else had taken a thread from its groups.
 */
int stack_leave(struct stack *stack, bool all);
/* Move everyone out, and let it be claimed again. */
void stack_release(struct stack *stack);

/* Give every thread back and remove the groups. */
void stacks_free(struct stacks *stacks);

#endif
