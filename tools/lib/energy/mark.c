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

struct counter *mark_find(const struct mark *mark, enum counter_kind kind, int package, __u64 id)
{
	struct counter key = { .kind = kind, .package = package, .id = id };

	if (!mark->nr_counters)
		return NULL;
	return bsearch(&key, mark->counters, mark->nr_counters, sizeof(key), compare_counters);
}

void free_mark(struct mark *mark)
{
	free(mark->counters);
	*mark = (struct mark){};
}
