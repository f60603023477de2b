/* SPDX-License-Identifier: GPL-2.0-only */
/* What aet report shows: the history's rows of a period, summed into lines. */
#ifndef AET_REPORT_BILL_H
#define AET_REPORT_BILL_H

#include "lib/history/history.h"
#include "period.h"

#define JOULES_IN_KWH	3600000.0L
#define MAX_COLUMNS	9

enum grouping {
	BY_WORKLOAD, BY_KIND, BY_USER, BY_NAMESPACE, BY_JOB, BY_DAY, BY_HOUR, NR_GROUPINGS
};

extern const char *const grouping_names[NR_GROUPINGS];

enum filter_kind {
	FILTER_WORKLOAD, FILTER_KIND, FILTER_USER, FILTER_NAMESPACE, FILTER_JOB, NR_FILTER_KINDS
};

enum unit { UNIT_SUITABLE, UNIT_JOULES, UNIT_KWH };

struct request {
	__s64 since, until;
	enum grouping by;
	/* Shell patterns. A workload must match one of each kind that has any. */
	struct {
		const char **all;
		size_t count;
	} filters[NR_FILTER_KINDS];
	size_t top;		/* 0 for all */
	bool spread_idle;
	enum unit unit;
	double price, carbon, pue;	/* for a kWh: money, and grams; NAN if not given */
	const char *separator;
};

/* In microjoules. */
struct amounts {
	struct energy energy;
	__u64 idle;		/* its part of what was spread */
	unsigned int flags;
};

struct line {
	char *label;
	const struct aet_workload *workload;	/* by workload or job; or NULL */
	struct amounts amounts;
	size_t rank;				/* of itself, or of the line that took it in */
};

struct bill {
	struct request request;	/* with the period that the rows really cover */
	struct history *history;
	struct line **lines;	/* the largest first, or in the order of time */
	size_t nr_lines;
	struct amounts total;
	struct meters meters;	/* of the whole machine, whatever the filters */
	struct gap *gaps;
	size_t nr_gaps;
	int grain;		/* see history_grain() */

	struct lh_table *payers, *by_label;
	struct line **all_lines;
	size_t nr_all_lines;
};

/* bill.c. Check the history's error afterwards. */
void bill_make(struct bill *bill, struct history *history, const struct request *request);
/* Go through the rows that pass the filters once more, each with its line. */
void bill_scan(struct bill *bill,
	       void (*take)(void *context, __s64 start, struct line *line, struct amounts amounts),
	       void *context);
void free_bill(struct bill *bill);

/* columns.c: what all the formats show */
struct bill_column {
	const char *name, *title;
	bool measured;
	long double factor;	/* from microjoules */
	int decimals;
	long double (*microjoules)(const struct request *request, struct amounts amounts);
	const char *unit;
};

/* For programs there are all the digits. Returns how many; @columns has MAX_COLUMNS. */
size_t bill_columns(const struct bill *bill, bool for_programs, struct bill_column *columns);
long double column_value(const struct bill *bill, const struct bill_column *column,
			 struct amounts amounts);
struct phrase column_text(const struct bill *bill, const struct bill_column *column,
			  struct amounts amounts);
/* All that is shared out, the facility's part too. */
long double shared_microjoules(const struct request *request, struct amounts amounts);
struct phrase format_energy_of(const struct bill *bill, long double microjoules);
/* The sentences that follow a table, as raw text. The array ends with NULL; free all. */
char **bill_remarks(const struct bill *bill);
char *bill_title(const struct bill *bill);

void bill_write_text(struct bill *bill, FILE *out);
void bill_write_csv(struct bill *bill, FILE *out);
void bill_write_json(struct bill *bill, FILE *out);
void bill_write_html(struct bill *bill, FILE *out);

/* chart.c: an SVG of energy over time, and its legend. */
void chart_write(struct bill *bill, FILE *out);
/* html.c: any bytes as text in a page. */
void html_put(FILE *out, const char *raw);

static inline void amounts_add(struct amounts *sum, struct amounts more)
{
	energy_add(&sum->energy, more.energy);
	sum->idle += more.idle;
	sum->flags |= more.flags;
}

static inline __u64 amounts_total(struct amounts amounts)
{
	return energy_total(amounts.energy) + amounts.idle;
}

#endif
