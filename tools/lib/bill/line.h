/* SPDX-License-Identifier: GPL-2.0-only */
/* A line of a bill: the sum of all use that agrees in the layout's fields. */
#ifndef AET_BILL_LINE_H
#define AET_BILL_LINE_H

#include "layout.h"
#include "overhead.h"

/* For a key that has no value, and for all lines below the top ones. */
#define NONE_NAME	"(none)"
#define OTHERS_NAME	"(others)"

/* Without the facility's part. See CHARGE_ONE. */
struct charge {
	__int128_t core, all;
};

struct amounts {
	struct charge charges[NR_TARIFFS];
	struct portion portion;
	__s64 billed;	/* coins, once the bill is rounded */
};

/* What a line used in the time of one of a chart's bars. */
struct slice {
	size_t bar;
	__u64 core, all;
};

struct line {
	struct amounts amounts;
	struct slice *slices;
	size_t nr_slices;
	const char *note;	/* what it stands for, if it is nobody's */
	__s64 time;		/* of its first use */
	unsigned int flags;	/* of enum aet_flag */
	unsigned int identity;	/* how many bytes of its values tell it from others */
	unsigned int hash;	/* of those */
	char values[];		/* one for each field, each with a NUL */
};

/* Of no use yet. It is to be freed by free_line(). */
struct line *line_new(const struct layout *layout, const struct subject *subject);
/* The one for OTHERS_NAME. */
struct line *line_of_others(const struct layout *layout);
const char *line_value(const struct line *line, size_t field);
/* The first field in which they differ, or @limit if there is none before that. */
size_t line_difference(const struct line *a, const struct line *b, size_t limit);
void line_add_slice(struct line *line, struct slice slice);
/* Add @other's use to @line's, and free @other. */
void line_absorb(struct line *line, struct line *other);
void free_line(struct line *line);

void amounts_add(struct amounts *sum, const struct amounts *more);

#endif
