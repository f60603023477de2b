/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The history: what each workload has used, and when. Documentation/report.md has its tables.
 *
 * Entries are stored in one transaction with the mark that they end at. So whatever stops
 * the recorder, the next goes on from what is stored, and counts nothing twice.
 *
 * Times are seconds since 1970. After a failure every call does nothing, until
 * history_begin() or history_close(); check @error at the end.
 */
#ifndef AET_HISTORY_H
#define AET_HISTORY_H

#include "lib/base/moment.h"
#include "lib/energy/step.h"

#define HISTORY_DIR	"/var/lib/intel-aet"
#define HISTORY_FILE	HISTORY_DIR "/history.db"
#define HISTORY_GROUP	"intel-aet"

struct history {
	const char *path;
	struct sqlite3 *db;
	struct statement *statements;
	size_t nr_statements;
	char *error;	/* the cause, a semicolon, the cure */
	bool refused;	/* it is no use to try again */
};

/* The history stores their names. */
enum gap_cause {
	GAP_OFF, GAP_CRASH, GAP_UNMOUNTED, GAP_UNSAMPLED, GAP_CLOCK, GAP_NO_RAPL, GAP_RAPL_UNREAD,
	NR_GAP_CAUSES
};

struct gap {
	enum gap_cause cause;
	__s64 start, end;
};

struct gap_words {
	const char *name, *meaning;
};

extern const struct gap_words gap_words[NR_GAP_CAUSES];

/* One workload's part of an entry. */
struct use {
	struct workload workload;
	struct workload former;		/* what it went by before its name came, if anything */
	__u64 start, end;		/* in nanoseconds, within the entry's */
	__s64 born;			/* its group */
	struct energy energy;
	unsigned int flags;
};

/* What one step adds. */
struct entry {
	__u64 start, end;	/* in nanoseconds */
	struct use *uses;
	size_t nr_uses;
	struct meters meters;
	struct gap gaps[NR_GAP_CAUSES];
	size_t nr_gaps;
};

/* A stored row, for the minute, hour or day that begins at @start. */
struct usage {
	__s64 start, workload;
	struct energy energy;
	unsigned int flags;
};

/* open.c */
/* Whether HISTORY_FILE is there, or may be, for all that we can see. */
bool history_exists(void);
/* These return whether there was no error. */
bool history_open_to_write(struct history *history, const char *path);
/* All that is read until it is closed is of one moment. */
bool history_open_to_read(struct history *history, const char *path);
void history_begin(struct history *history);
/* After a failure, nothing since history_begin() is kept. */
bool history_commit(struct history *history);
void history_close(struct history *history);

/* write.c */
void history_add(struct history *history, const struct entry *entry);
/* It is @orderly if nothing more will be sampled. */
void history_store_mark(struct history *history, const struct mark *mark, bool orderly);
/* Returns whether it was orderly. */
bool history_load_mark(struct history *history, struct mark *mark);

/* calendar.c */
/* The first boundary between rows that is not before @time. */
__s64 history_round_up(struct history *history, __s64 time);
/* Merge the rows of days that are no longer recent, and remove the oldest. */
void history_roll_up(struct history *history, __s64 today);

/* read.c. Each period is from @since and before @until. */
/* Each call gets all the rows of one start, and they come in the order of time. */
void history_scan(struct history *history, __s64 since, __s64 until,
		  void (*take)(void *context, const struct usage *rows, size_t count),
		  void *context);
/* It has no cgroup, pod or container. To be freed. */
struct workload history_workload(struct history *history, __s64 id);
/* Shorten a period to the days of the workloads of that name, or for NULL, of any. */
void history_narrow(struct history *history, const char *name, __s64 *since, __s64 *until);
/* When the last row starts. */
__s64 history_last_row(struct history *history);
/* The seconds that the longest row of the period stands for. */
int history_grain(struct history *history, __s64 since, __s64 until);
struct meters history_meters(struct history *history, __s64 since, __s64 until);
/* Returns how many, cut to the period. free() them. */
size_t history_gaps(struct history *history, __s64 since, __s64 until, struct gap **gaps);

/* series.c: counters for Prometheus */
struct totals {
	struct meters meters;
	__u64 realtime;		/* of the last sample, in nanoseconds */
};

struct totals history_totals(struct history *history);
void history_each_series(struct history *history,
			 void (*take)(void *context, const struct workload *workload,
				      struct energy energy),
			 void *context);

/* recorder.c: asking the recorder for a sample */
#define RECORDER_DIR "/run/aet-record"

enum recorder_answer { RECORDER_STORED, RECORDER_FAILED, RECORDER_ABSENT };

/* Returns the socket, or -1 with errno set. */
int recorder_listen(void);
void recorder_answer(int client, bool stored);
/* Wait, for some seconds at most, until all that was used so far is in the history. */
enum recorder_answer recorder_ask(void);

#endif
