// SPDX-License-Identifier: GPL-2.0-only
#include "settle.h"

typedef int compare_fn(const struct bill *bill, const struct line *a, const struct line *b);

struct order {
	const struct bill *bill;
	compare_fn *compare;
};

static int compare_lines(const void *left, const void *right, void *context)
{
	const struct order *order = context;

	return order->compare(order->bill, *(struct line *const *)left,
			      *(struct line *const *)right);
}

static void sort(struct bill *bill, compare_fn *compare)
{
	if (bill->nr_lines)
		qsort_r(bill->lines, bill->nr_lines, sizeof(*bill->lines), compare_lines,
			&(struct order){ bill, compare });
}

static int by_values(const struct bill *bill, const struct line *a, const struct line *b)
{
	(void)bill;
	return memcmp(a->values, b->values, MIN(a->identity, b->identity));
}

static int by_size(const struct bill *bill, const struct line *a, const struct line *b)
{
	return COMPARE(portion_total(&b->amounts.portion), portion_total(&a->amounts.portion)) ?:
	       strverscmp(a->values, b->values) ?: by_values(bill, a, b);
}

static int workloads_first(const struct bill *bill, const struct line *a, const struct line *b)
{
	return COMPARE(!!a->note, !!b->note) ?: by_size(bill, a, b);
}

static int by_time(const struct bill *bill, const struct line *a, const struct line *b)
{
	for (size_t i = 0; i < bill->layout.ends[TIER_KEY]; i++) {
		if (field_is_time(&bill->layout.fields[i]) &&
		    strcmp(line_value(a, i), line_value(b, i)))
			return COMPARE(a->time, b->time);
	}
	return workloads_first(bill, a, b);
}

static const char *owner_of(const struct bill *bill, const struct line *line)
{
	return bill->layout.owner < 0 ? "" : line_value(line, bill->layout.owner);
}

static int by_owner(const struct bill *bill, const struct line *a, const struct line *b)
{
	return strcmp(owner_of(bill, a), owner_of(bill, b)) ?: by_time(bill, a, b);
}

static bool agree_up_to(const struct bill *bill, size_t one, size_t other, enum tier tier)
{
	size_t limit = bill->layout.ends[tier];

	return other < bill->nr_lines &&
	       line_difference(bill->lines[one], bill->lines[other], limit) == limit;
}

/*
 * A workload that was recorded across an upgrade from format 1 has a line without the later
 * attributes. That joins the line with them, unless there are several that it could belong to.
 */
static bool is_earlier_self(const struct bill *bill, size_t index)
{
	const size_t *ends = bill->layout.ends;
	const struct line *line = bill->lines[index];

	return agree_up_to(bill, index, index + 1, TIER_FIRST) &&
	       !agree_up_to(bill, index, index + 2, TIER_FIRST) &&
	       line->values + line->identity - line_value(line, ends[TIER_FIRST]) ==
	       (ptrdiff_t)(ends[TIER_LATER] - ends[TIER_FIRST]);
}

static void join_and_tell_apart(struct bill *bill)
{
	size_t kept = 0;

	sort(bill, by_values);
	for (size_t i = 0; i < bill->nr_lines; i++) {
		if (is_earlier_self(bill, i)) {
			line_absorb(bill->lines[i + 1], bill->lines[i]);
			continue;
		}
		if (agree_up_to(bill, i, i + 1, TIER_SHOWN))
			bill->tells_apart[line_difference(bill->lines[i], bill->lines[i + 1],
							  bill->layout.nr_fields)] = true;
		bill->lines[kept++] = bill->lines[i];
	}
	bill->nr_lines = kept;
}

void bill_sort_by_owner(struct bill *bill)
{
	sort(bill, by_owner);
}

size_t bill_lines_of_owner(const struct bill *bill, size_t first)
{
	const char *owner = owner_of(bill, bill->lines[first]);
	size_t end = first;

	while (end < bill->nr_lines && !strcmp(owner_of(bill, bill->lines[end]), owner))
		end++;
	return end - first;
}

/* Owner by owner, so that nobody's cents depend on another's, or on how the lines are cut. */
static void round_money(struct bill *bill)
{
	__int128_t *charges __free(malloc) = xcalloc(bill->nr_lines, sizeof(*charges));
	__s64 *coins __free(malloc) = xcalloc(bill->nr_lines, sizeof(*coins));

	if (bill->layout.owner >= 0)
		bill_sort_by_owner(bill);
	for (size_t i = 0; i < bill->nr_lines; i++)
		charges[i] = request_with_pue(bill->request,
					      bill->lines[i]->amounts.charges[TARIFF_PRICE].all);
	for (size_t first = 0, count; first < bill->nr_lines; first += count) {
		count = bill_lines_of_owner(bill, first);
		money_round(request_currency(bill->request), charges + first, coins + first, count);
	}
	for (size_t i = 0; i < bill->nr_lines; i++)
		bill->lines[i]->amounts.billed = coins[i];
}

/* Returns the line that takes in the rest, or NULL. */
static struct line *keep_top(struct bill *bill, size_t top)
{
	struct line *others;

	if (bill->nr_lines <= top)
		return NULL;
	sort(bill, by_size);
	others = line_of_others(&bill->layout);
	while (bill->nr_lines > top)
		line_absorb(others, bill->lines[--bill->nr_lines]);
	return others;
}

void bill_settle(struct bill *bill)
{
	size_t top = bill->request->top;
	struct line *others;

	if (bill->layout.workload >= 0)
		join_and_tell_apart(bill);
	if (bill->request->tariffs[TARIFF_PRICE].nr_rates)
		round_money(bill);
	for (size_t i = 0; i < bill->nr_lines; i++) {
		amounts_add(&bill->total, &bill->lines[i]->amounts);
		bill->flags |= bill->lines[i]->flags;
	}
	others = top ? keep_top(bill, top) : NULL;
	sort(bill, top || !bill->layout.finest_time ? workloads_first : by_time);
	if (others)
		bill->lines[bill->nr_lines++] = others;
}
