/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What aet top shows: each account's power over the last interval. The rows that are known add
 * up to the total, but for what pools have not yet been dealt. What is not known is NAN, and is
 * shown as a dash.
 */
#ifndef AET_TOP_BOARD_H
#define AET_TOP_BOARD_H

#include "lib/energy/step.h"
#include "lib/table/table.h"

#define HISTORY_LENGTH	20
/* The row of the idle shares, unless the root group is the idle task's. */
#define IDLE_ROW_ID	(~0ULL)

enum sort_key { SORT_POWER, SORT_ENERGY, SORT_NAME, NR_SORT_KEYS };

extern const char *const sort_key_names[NR_SORT_KEYS];

/* In watts. */
struct shares {
	double package, dram;
};

struct row {
	__u64 id;
	bool is_followed, has_group;
	char *path;			/* of its group, or else its name */
	char *name;			/* raw bytes */
	struct workload workload;
	double watts;
	double joules;			/* the known intervals' since we started */
	double estimated;		/* the part of those that was dealt out of pools */
	struct shares shares;
	unsigned int flags;
	float history[HISTORY_LENGTH];	/* oldest first */
	double *packages;		/* watts, in the order of the topology */
};

struct board {
	struct aet *aet;
	struct aet_topology topology;
	enum sort_key sort_key;
	bool reverse, per_package;
	bool tree;		/* the rows of each kind stand together */
	const char *filter;	/* see workload_matches(); or NULL */

	struct row *rows;	/* by id */
	size_t nr_rows;
	struct row **shown;	/* in the order of board_sort() */
	size_t nr_shown;
	double watts, package_watts[AET_MAX_PACKAGES];
	bool whole;		/* shares are read, and shown */
	struct mark mark;
	struct shares shares;	/* of all the rows */
	double platform_watts, wall_watts;
	char *banner;		/* what is wrong, or NULL */

	struct accounts last;
	double seconds;		/* of the last interval */
	bool by_workload;	/* aet follow runs, so what is lent counts for its lender */
	bool has_estimates;
	bool lost_data;		/* at some time since we started */
};

static inline const char *row_kind(const struct row *row)
{
	return workload_get(&row->workload, ATTR_KIND);
}

/* Takes the step's accounts over. There are rows from the second call on. */
void board_update(struct board *board, const struct step *step, struct accounts *accounts);
void board_sort(struct board *board);
void free_board(struct board *board);

#endif
