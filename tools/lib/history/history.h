/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The history: what each workload has used, and when. Documentation/history.md has its format.
 *
 * Times are seconds since 1970, and a period is from @since and before @until. After a failure
 * every call does nothing, until history_begin() or history_close(); check @error at the end.
 * A reader holds no transaction between calls.
 */
#ifndef AET_HISTORY_H
#define AET_HISTORY_H

#include "lib/base/moment.h"

#define HISTORY_DIR	"/var/lib/intel-aet"
#define HISTORY_FILE	HISTORY_DIR "/history.db"
#define HISTORY_GROUP	"intel-aet"

#define QUARTER_HOUR	(15 * MINUTE)
/* For so long after its end, a quarter hour's workloads can still gain their names. */
#define NAMING_GRACE	(5 * MINUTE)

struct history {
	const char *path;
	char *error;	/* the cause, a semicolon, the cure */
	bool refused;	/* it is no use to try again */

	char *id;	/* its copies have the same, and no other history has */
	char *host;	/* "" for a copy of format 1, which did not say */
	__s64 revision;	/* of two copies, the later has the higher */
	int format;	/* of the file; an older one reads like the newest */

	struct database *database;
	struct roster *roster;
};

/* The start of the quarter hour that has @time. */
static inline __s64 quarter_of(__s64 time)
{
	return time - (time % QUARTER_HOUR + QUARTER_HOUR) % QUARTER_HOUR;
}

/* Whether HISTORY_FILE is there, or may be, for all that we can see. */
bool history_exists(void);

/* Those that return a bool say whether there was no error. */
bool history_open_to_read(struct history *history, const char *path);
/* It is made if it is missing, and migrated if it is of an older format. */
bool history_open_to_record(struct history *history, const char *path, const char *host);
/* One of the newest format, beside its recorder if it has one. */
bool history_open_to_change(struct history *history, const char *path);
/* Whether its path has come to name another file, or none. */
bool history_has_moved(const struct history *history);
void history_begin(struct history *history);
/* After a failure, nothing since history_begin() is kept. */
bool history_commit(struct history *history);
void history_close(struct history *history);

#endif
