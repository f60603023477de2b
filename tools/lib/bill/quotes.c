// SPDX-License-Identifier: GPL-2.0-only
#include "lib/base/moment.h"
#include "quotes.h"

static int compare_quotes(const void *left, const void *right, void *newest_first)
{
	const struct quote *a = left, *b = right;

	return COMPARE(a->start, b->start) ?:
	       *(bool *)newest_first ? COMPARE(b->line, a->line) : COMPARE(a->line, b->line);
}

/* When clocks go back two rows have one time, and only their order tells them apart. */
static void sort_quotes(struct quote *quotes, size_t count)
{
	bool newest_first = quotes[0].start > quotes[count - 1].start;

	qsort_r(quotes, count, sizeof(*quotes), compare_quotes, &newest_first);
	for (size_t i = 1; i < count; i++) {
		if (quotes[i].start == quotes[i - 1].start)
			quotes[i].start = quotes[i].or_start;
	}
	qsort_r(quotes, count, sizeof(*quotes), compare_quotes, &newest_first);
}

/* Downloads that were joined may overlap. Returns how many are left. */
static size_t drop_repeats(struct quote *quotes, size_t count, struct sheet *sheet)
{
	struct quote *last = quotes;

	for (struct quote *quote = quotes + 1; quote < quotes + count; quote++) {
		if (quote->start != last->start)
			*++last = *quote;
		else if (last->missing)
			*last = *quote;
		else if (!quote->missing && quote->value != last->value)
			sheet_fail(sheet, quote->line,
				   "line %zu has another value for %s; remove one of them",
				   last->line, format_moment(quote->start, "%F %R %z").text);
	}
	return last + 1 - quotes;
}

/*
 * Of a row that names no end, in a file whose rows so far have been @step apart or more. In a
 * series of hours or less, of days or of months, a row that is left out is a hole. Any other
 * file lists the times at which the rate changes, and its last lasts as the @longest did.
 */
static __s64 implied_end(__s64 start, __s64 step, __s64 longest)
{
	__s64 since, until;

	if (step <= HOUR)
		return start + step;
	if (llabs(step - DAY) <= HOUR)
		return start == local_day_start(start, 0) ? local_day_start(start, 1) : start + DAY;
	parse_month("this", start, &since, &until);
	if (step >= 28 * DAY - HOUR && step <= 31 * DAY + HOUR && start == since)
		return until;
	return start + longest;
}

void quotes_to_rates(struct quote *quotes, size_t count, struct sheet *sheet,
		     struct tariff *tariff)
{
	__s64 step = LLONG_MAX, longest = 0;

	sort_quotes(quotes, count);
	count = drop_repeats(quotes, count, sheet);
	for (size_t i = 1; i < count; i++) {
		longest = MAX(longest, quotes[i].start - quotes[i - 1].start);
		step = MIN(step, quotes[i].start - quotes[i - 1].start);
	}
	/* Markets have gone from hours to quarters, so the step may shrink along the file. */
	if (count > 3 && step < HOUR)
		step = MIN(quotes[2].start - quotes[1].start, HOUR);
	for (struct quote *quote = quotes; quote < quotes + count; quote++) {
		__s64 next = quote + 1 < quotes + count ? quote[1].start : LLONG_MAX, end;

		step = count > 1 ? MIN(step, next - quote->start) : QUARTER_HOUR;
		end = quote->seconds ? quote->start + quote->seconds :
				       implied_end(quote->start, step, longest);
		if (!quote->missing)
			*(struct rate *)append(&tariff->rates, &tariff->nr_rates,
					       sizeof(struct rate)) =
				(struct rate){ quote->start, MIN(end, next), quote->value };
	}
}
