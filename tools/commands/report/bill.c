// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <linkhash.h>
#include <stdint.h>
#include <string.h>

#include "bill.h"
#include "lib/workload/workload.h"

#define FIRST_TABLE_SIZE 1024

const char *const grouping_names[NR_GROUPINGS] = {
	"workload", "kind", "user", "namespace", "job", "day", "hour"
};

/* A workload of the history. */
struct payer {
	struct aet_workload *workload;
	bool wanted, is_idle;
	struct line *line;	/* unless the lines are times */
};

struct scan {
	struct bill *bill;
	void (*take)(void *context, __s64 start, struct line *line, struct amounts amounts);
	void *context;
};

static bool is_job(const struct aet_workload *workload)
{
	return !strcmp(workload->kind, "job");
}

static bool matches(const struct aet_workload *workload, enum filter_kind kind, const char *pattern)
{
	const char *const fields[NR_FILTER_KINDS] = {
		[FILTER_KIND] = workload->kind, [FILTER_USER] = workload->user,
		[FILTER_NAMESPACE] = workload->pod_namespace,
		[FILTER_JOB] = is_job(workload) ? workload->name : "",
	};

	if (kind == FILTER_WORKLOAD)
		return workload_matches(workload, pattern);
	return *fields[kind] &&
	       (!strcmp(pattern, fields[kind]) || !fnmatch(pattern, fields[kind], 0));
}

static bool is_wanted(const struct request *request, const struct aet_workload *workload)
{
	for (int kind = 0; kind < NR_FILTER_KINDS; kind++) {
		bool matched = !request->filters[kind].count;

		for (size_t i = 0; !matched && i < request->filters[kind].count; i++)
			matched = matches(workload, kind, request->filters[kind].all[i]);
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

static struct line *line_of_workload(struct bill *bill, const struct aet_workload *workload)
{
	enum grouping by = bill->request.by;
	const char *label = by == BY_KIND ? workload->kind : by == BY_USER ? workload->user :
			    by == BY_NAMESPACE ? workload->pod_namespace : "";
	struct line *line;

	if (by != BY_WORKLOAD && !(by == BY_JOB && is_job(workload)))
		return get_line(bill, *label ? label : "(none)");
	line = add_line(bill, workload->name);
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
	payer->wanted = is_wanted(&bill->request, payer->workload);
	payer->is_idle = !strcmp(payer->workload->kind, "system") &&
			 !strcmp(payer->workload->name, IDLE_NAME);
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

static void take_rows(void *context, const struct usage *rows, size_t count)
{
	const struct scan *scan = context;
	struct bill *bill = scan->bill;

	__u64 *parts __free(malloc) = xcalloc(count, sizeof(*parts));
	bool spread = bill->request.spread_idle && spread_idle(bill, rows, count, parts);
	struct line *time = NULL;

	for (size_t i = 0; i < count; i++) {
		struct payer *payer = get_payer(bill, rows[i].workload);

		if (!payer->wanted || (spread && payer->is_idle))
			continue;
		if (bill->request.by >= BY_DAY)
			time = time ?: line_of_time(bill, rows->start);
		else if (!payer->line)
			payer->line = line_of_workload(bill, payer->workload);
		scan->take(scan->context, rows->start, time ?: payer->line,
			   (struct amounts){ rows[i].energy, parts[i], rows[i].flags });
	}
}

void bill_scan(struct bill *bill,
	       void (*take)(void *context, __s64 start, struct line *line, struct amounts amounts),
	       void *context)
{
	struct scan scan = { bill, take, context };

	history_scan(bill->history, bill->request.since, bill->request.until, take_rows, &scan);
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

	return (first < second) - (first > second) ?: strverscmp(a->label, b->label);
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

	free(payer->workload);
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

	*bill = (struct bill){ .request = *request, .history = history };
	bill->request.since = since;
	bill->request.until = until;
	json_global_set_string_hash(JSON_C_STR_HASH_PERLLIKE);
	bill->payers = allocated(lh_table_new(FIRST_TABLE_SIZE, free_payer, hash_id, same_id));
	bill->by_label = allocated(lh_kchar_table_new(FIRST_TABLE_SIZE, NULL));
	bill_scan(bill, add_to_line, &bill->total);
	rank_lines(bill);
	bill->meters = history_meters(history, since, until);
	bill->nr_gaps = history_gaps(history, since, until, &bill->gaps);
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
