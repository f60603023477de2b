/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How a file writes its dates and numbers. 01/02/2026 and 1.234 can each mean two things, so
 * all of a file's cells are shown to notation_learn_*() before any is read.
 */
#ifndef AET_BILL_NOTATION_H
#define AET_BILL_NOTATION_H

#include "lib/base/moment.h"

struct notation {
	bool day_first, month_first;	/* in dates with slashes */
	bool point, comma;		/* before decimals */
};

/* What a clock showed. */
struct stamp {
	__s64 reading;		/* counted as UTC would be */
	bool has_offset;
	long offset;
};

/* Whether @text starts with something like a date. */
bool looks_like_date(const char *text);
bool looks_like_number(const char *text);
void notation_learn_date(struct notation *notation, const char *text);
void notation_learn_number(struct notation *notation, const char *text);

/* These return NULL, or what is wrong, as "is ...". */
const char *notation_read_stamp(struct notation notation, const char *text, struct stamp *stamp);
const char *notation_read_number(struct notation notation, const char *text, long double *number);

/* As local_moments(). */
int stamp_moments(struct stamp stamp, __s64 moments[2]);

#endif
