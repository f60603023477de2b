// SPDX-License-Identifier: GPL-2.0-only
#include "mark.h"

static int compare_counters(const void *left, const void *right)
{
	const struct counter *a = left, *b = right;

	return (int)a->kind - (int)b->kind ?: a->package - b->package ?:
	       COMPARE(a->id, b->id);
}

void mark_add(struct mark *mark, struct counter counter)
{
	*(struct counter *)append(&mark->counters, &mark->nr_counters, sizeof(counter)) = counter;
}

void mark_sort(struct mark *mark)
{
	if (mark->nr_counters)
		qsort(mark->counters, mark->nr_counters, sizeof(*mark->counters), compare_counters);
}

void mark_merge(struct mark *mark, const struct mark *more)
{
	for (size_t i = 0; i < more->nr_counters; i++)
		mark_add(mark, more->counters[i]);
	mark_sort(mark);
}

struct counter *mark_find(const struct mark *mark, enum counter_kind kind, int package, __u64 id)
{
	struct counter key = { .kind = kind, .package = package, .id = id };

	if (!mark->nr_counters)
		return NULL;
	return bsearch(&key, mark->counters, mark->nr_counters, sizeof(key), compare_counters);
}

__u64 mark_value(const struct mark *mark, enum counter_kind kind, int package)
{
	const struct counter *counter = mark_find(mark, kind, package, 0);

	return counter ? counter->at.value : 0;
}

size_t mark_count(const struct mark *mark, enum counter_kind kind, int package)
{
	size_t count = 0;

	for (size_t i = 0; i < mark->nr_counters; i++)
		count += counter_is(&mark->counters[i], kind, package);
	return count;
}

void free_mark(struct mark *mark)
{
	free(mark->counters);
	*mark = (struct mark){};
}
