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
	size_t left = mark->nr_counters, right = more->nr_counters;

	for (size_t i = 0; i < right; i++)
		mark_add(mark, (struct counter){});
	for (struct counter *all = mark->counters; right;) {
		struct counter *last = &all[left + right - 1];

		if (left && compare_counters(&all[left - 1], &more->counters[right - 1]) > 0)
			*last = all[--left];
		else
			*last = more->counters[--right];
	}
}

const struct counter *mark_walk(const struct mark *mark, size_t *at, enum counter_kind kind,
				int package, __u64 id)
{
	const struct counter key = { .kind = kind, .package = package, .id = id };

	for (; *at < mark->nr_counters; ++*at) {
		int order = compare_counters(&mark->counters[*at], &key);

		if (order >= 0)
			return order ? NULL : &mark->counters[*at];
	}
	return NULL;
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
