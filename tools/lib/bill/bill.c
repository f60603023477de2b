// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <linkhash.h>
#include <stdint.h>
#include <string.h>

#include "lib/energy/share.h"
#include "bill.h"

#define FIRST_TABLE_SIZE 1024

/* A workload of the history. */
struct payer {
	struct workload workload;
	bool wanted, is_idle;
	struct line *line;	/* unless the lines are times */
};

struct scan {
	struct bill *bill;
	void (*take)(void *context, __s64 start, struct line *line, struct amounts amounts);
	void *context;
};

const char *grouping_name(int by)
{
	static const char *const names[] = { "job", "day", "hour" };

	if (by >= BY_JOB)
		return names[by - BY_JOB];
	return by == BY_WORKLOAD ? "workload" : attributes[by].name;
}

static bool matches(const struct workload *workload, int filter, const char *pattern)
{
	if (filter == FILTER_JOB)
		return workload_is(workload, "job") &&
		       workload_matches(workload, ATTR_NAME, pattern);
	return workload_matches(workload, filter, pattern);
}

static bool is_wanted(const struct request *request, const struct workload *workload)
{
	for (int filter = 0; filter < NR_FILTERS; filter++) {
		bool matched = !request->filters[filter].count;

		for (size_t i = 0; !matched && i < request->filters[filter].count; i++)
			matched = matches(workload, filter, request->filters[filter].all[i]);
		if (!matched)
			return false;
	}
	return true;
}

static struct line *add_line(struct bill *bill, const char *label)
{
	struct line *line = xcalloc(1, sizeof(*line));

	line->label = xstrdup(label);
	*(struct line **)append(&bill->all_lines, &bill->nr_all_lines, sizeof(line)) = line;
	return line;
}

static struct line *get_line(struct bill *bill, const char *label)
{
	void *line;

	if (lh_table_lookup_ex(bill->by_label, label, &line))
		return line;
	line = add_line(bill, label);
	if (lh_table_insert(bill->by_label, ((struct line *)line)->label, line))
		allocated(NULL);
	return line;
}

static struct line *line_of_workload(struct bill *bill, const struct workload *workload)
{
	int by = bill->request.by;
	const char *label = by < NR_ATTRIBUTES ? workload_get(workload, by) : "";
	struct line *line;

	if (by != BY_WORKLOAD && !(by == BY_JOB && workload_is(workload, "job")))
		return get_line(bill, *label ? label : "(none)");
	line = add_line(bill, workload_get(workload, ATTR_NAME));
	line->workload = workload;
	return line;
}

static struct line *line_of_time(struct bill *bill, __s64 start)
{
	/* The offset tells apart the two hours that have one name when clocks go back. */
	const char *format = bill->request.by == BY_DAY ? "%F" : "%F %H:00 %z";

	return get_line(bill, format_moment(start, format).text);
}

static struct payer *get_payer(struct bill *bill, __s64 id)
{
	void *key = (void *)(intptr_t)id, *found;
	struct payer *payer;

	if (lh_table_lookup_ex(bill->payers, key, &found))
		return found;
	payer = xcalloc(1, sizeof(*payer));
	payer->workload = history_workload(bill->history, id);
	payer->wanted = is_wanted(&bill->request, &payer->workload);
	payer->is_idle = workload_is(&payer->workload, "system") &&
			 !strcmp(workload_get(&payer->workload, ATTR_NAME), IDLE_NAME);
	if (lh_table_insert(bill->payers, key, payer))
		allocated(NULL);
	return payer;
}

/* Row by row, so that periods add up. Returns whether there was anyone to take it. */
static bool spread_idle(struct bill *bill, const struct usage *rows, size_t count, __u64 *parts)
{
	__u64 idle = 0;

	for (size_t i = 0; i < count; i++)
		*(get_payer(bill, rows[i].workload)->is_idle ? &idle : &parts[i]) +=
			energy_total(rows[i].energy);
	return apportion(idle, parts, parts, count);
}

static void take_rows(const struct scan *scan, __s64 start, const struct usage *rows, size_t count)
{
	struct bill *bill = scan->bill;

	__u64 *parts __free(malloc) = xcalloc(count, sizeof(*parts));
	bool spread = bill->request.spread_idle && spread_idle(bill, rows, count, parts);
	struct line *time = NULL;

	for (size_t i = 0; i < count; i++) {
		struct payer *payer = get_payer(bill, rows[i].workload);

		if (!payer->wanted || (spread && payer->is_idle) ||
		    !(energy_total(rows[i].energy) || rows[i].flags))
			continue;
		if (bill->request.by >= BY_DAY)
			time = time ?: line_of_time(bill, start);
		else if (!payer->line)
			payer->line = line_of_workload(bill, &payer->workload);
		scan->take(scan->context, start, time ?: payer->line,
			   (struct amounts){ rows[i].energy, parts[i], rows[i].flags });
	}
}

void bill_scan(struct bill *bill,
	       void (*take)(void *context, __s64 start, struct line *line, struct amounts amounts),
	       void *context)
{
	struct history_scan rows __free(history_scan) =
		history_scan(bill->history, bill->request.since, bill->request.until);
	struct scan scan = { bill, take, context };
	const struct history_row *row;

	bill->meters = (struct meters){};
	while ((row = history_next_row(&rows))) {
		take_rows(&scan, row->start, row->usages, row->nr_usages);
		bill->meters.platform += row->meters.platform;
		bill->meters.wall += row->meters.wall;
	}
}

static void add_to_line(void *total, __s64 start, struct line *line, struct amounts amounts)
{
	(void)start;
	amounts_add(&line->amounts, amounts);
	amounts_add(total, amounts);
}

static int compare_lines(const void *left, const void *right)
{
	const struct line *a = *(struct line *const *)left, *b = *(struct line *const *)right;
	__u64 first = amounts_total(a->amounts), second = amounts_total(b->amounts);

	return COMPARE(second, first) ?: strverscmp(a->label, b->label);
}

/* Times were met in their order, and keep it unless the top ones are asked for. */
static void rank_lines(struct bill *bill)
{
	size_t count = bill->nr_all_lines, top = bill->request.top;
	struct line *others = NULL;

	if (count && (bill->request.by < BY_DAY || top))
		qsort(bill->all_lines, count, sizeof(*bill->all_lines), compare_lines);
	if (top && count > top)
		others = add_line(bill, "(others)");
	bill->lines = xcalloc(count + 1, sizeof(*bill->lines));
	for (size_t i = 0; i < count; i++) {
		bill->all_lines[i]->rank = bill->nr_lines;
		if (others && i >= top)
			amounts_add(&others->amounts, bill->all_lines[i]->amounts);
		else
			bill->lines[bill->nr_lines++] = bill->all_lines[i];
	}
	if (others)
		bill->lines[bill->nr_lines++] = others;
}

static void free_payer(struct lh_entry *entry)
{
	struct payer *payer = lh_entry_v(entry);

	free_workload(&payer->workload);
	free(payer);
}

static unsigned long hash_id(const void *id)
{
	return (uintptr_t)id * 0x9e3779b97f4a7c15UL >> 32;
}

static int same_id(const void *a, const void *b)
{
	return a == b;
}

void bill_make(struct bill *bill, struct history *history, const struct request *request)
{
	__s64 since = history_round_up(history, request->since);
	__s64 until = history_round_up(history, request->until);
	struct coverage coverage = history_coverage(history, since, until, time(NULL));

	*bill = (struct bill){ .request = *request, .history = history };
	bill->request.since = since;
	bill->request.until = until;
	json_global_set_string_hash(JSON_C_STR_HASH_PERLLIKE);
	bill->payers = allocated(lh_table_new(FIRST_TABLE_SIZE, free_payer, hash_id, same_id));
	bill->by_label = allocated(lh_kchar_table_new(FIRST_TABLE_SIZE, NULL));
	bill_scan(bill, add_to_line, &bill->total);
	rank_lines(bill);
	bill->gaps = coverage.gaps;
	bill->nr_gaps = coverage.nr_gaps;
	bill->grain = history_grain(history, since, until);
}

void free_bill(struct bill *bill)
{
	lh_table_free(bill->payers);
	lh_table_free(bill->by_label);
	for (size_t i = 0; i < bill->nr_all_lines; i++) {
		free(bill->all_lines[i]->label);
		free(bill->all_lines[i]);
	}
	free(bill->all_lines);
	free(bill->lines);
	free(bill->gaps);
}
