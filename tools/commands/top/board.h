/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What aet top shows: each group's own power over the last interval. The rows that
 * are known add up to the total. What is not known is NAN, and is shown as a dash.
 */
#ifndef AET_TOP_BOARD_H
#define AET_TOP_BOARD_H

#include "lib/table/output.h"
#include "lib/energy/energy.h"

#define HISTORY_LENGTH	20
/* The row of the idle shares, unless the root group is the idle task's. */
#define IDLE_ROW_ID	(~0ULL)

enum sort_key { SORT_POWER, SORT_ENERGY, SORT_NAME, NR_SORT_KEYS };

extern const char *const sort_key_names[NR_SORT_KEYS];

struct power {
	double watts;
	__u64 fallen;	/* for aet_snapshot_delta() */
};

/* In watts. */
struct shares {
	double package, dram;
};

struct row {
	__u64 id;
	char *path;
	char *name;			/* raw bytes */
	struct aet_workload *workload;
	double watts;
	double joules;			/* the known intervals' since we started */
	struct shares shares;
	unsigned int flags;
	float history[HISTORY_LENGTH];	/* oldest first */
	struct power *packages;		/* in the order of the topology */
};

struct board {
	struct aet *aet;
	struct aet_topology topology;
	enum sort_key sort_key;
	bool reverse, per_package;
	bool tree;		/* the rows of each kind stand together */
	const char *filter;	/* see workload_matches(); or NULL */
	bool following;		/* aet follow is running */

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

	struct aet_snapshot *last;
	double seconds;		/* of the last interval */
	bool lost_data;		/* at some time since we started */
};

/* Takes over the snapshot. There are rows from the second call on. */
void board_update(struct board *board, struct aet_snapshot *snapshot);
void board_sort(struct board *board);
void free_board(struct board *board);

/* shares.c: for a board that is whole, after board_update(). */
void board_add_shares(struct board *board);

/* view.c: the texts that the screen and batch mode share. Strings are to be freed. */
struct phrase format_watts(double watts);
struct phrase format_share(const struct board *board, const struct row *row);
/* In a tree, the line that heads the kind if the row at @index is its first; else NULL. */
char *describe_kind(const struct board *board, size_t index);
char *describe_total(const struct board *board);
/* What the figures are of. */
char *describe_scope(const struct board *board);
/* Its flags, its CPUs, and the programs in it. Raw bytes. */
char *describe_workload(const struct board *board, const struct row *row);

/* batch.c: one frame for programs, or for a terminal that cannot be drawn on. */
struct batch {
	void (*write)(const struct board *board, const struct batch *batch);
	const char *separator;
	bool header;
	__u64 frames;	/* so far */
};

void batch_write_text(const struct board *board, const struct batch *batch);
void batch_write_csv(const struct board *board, const struct batch *batch);
void batch_write_json(const struct board *board, const struct batch *batch);

/* screen.c */
/* Whether there is a terminal whose cursor can be placed. */
bool screen_is_usable(void);
void screen_open(void);
/* If it is open. */
void screen_close(void);
/* Show the board and obey keys until @deadline (CLOCK_MONOTONIC). Returns false to quit. */
bool screen_run(struct board *board, __u64 deadline);

#endif
