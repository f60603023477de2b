/* SPDX-License-Identifier: GPL-2.0-only */
/* What the bill makes of each workload of one history: its owner, its role and its line. */
#ifndef AET_BILL_PAYER_H
#define AET_BILL_PAYER_H

#include "bill.h"

/* For a history that has no row for idle energy where one is needed. */
#define IDLE_NUMBER (-1)

struct payer {
	struct workload *workload;	/* only for as long as its line can change */
	struct rule **rules;		/* likewise; see owners_match() */
	struct rule *rule;		/* that decides at present, or NULL */
	struct line *line;		/* at present, or NULL if it has not been looked up */
	unsigned int era;		/* of that */
	unsigned int size;		/* in thousandths of a CPU */
	enum role role;
	bool wanted;			/* by the filters */
	bool known;			/* it has been read from the history */
};

struct payers {
	struct bill *bill;
	struct history *history;
	const char *host;
	struct lh_table *blocks, *lines;
	struct block *block;		/* that was last asked for */
	__s64 time;
	unsigned int era;		/* changes with the day, or whichever time is a key */
	char *era_name;
};

/* The bill's lines are found through @lines, which outlasts the payers of one history. */
struct lh_table *line_index_new(void);
struct payers payers_new(struct bill *bill, struct lh_table *lines, struct history *history,
			 const char *host);
void payers_move_to(struct payers *payers, __s64 time);
struct payer *payers_get(struct payers *payers, __s64 number);
/* For use that it had; NULL if the filters leave that out. */
struct line *payers_line(struct payers *payers, struct payer *payer);
void free_payers(struct payers *payers);

#endif
