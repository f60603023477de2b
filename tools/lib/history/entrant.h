/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A workload on its way into the history. One entry after another shares it for as long as its
 * attributes stay the same, so what has been worked out from those is not worked out again.
 */
#ifndef AET_HISTORY_ENTRANT_H
#define AET_HISTORY_ENTRANT_H

#include "lib/workload/workload.h"

struct entrant {
	struct workload workload;
	size_t users;

	/* Its number in the roster of that serial, whose index has it for those days. */
	__u64 serial;
	__s64 number, first_day, last_day;
	char *labels;	/* of its series, or NULL */
};

/* It takes @workload over. */
static inline struct entrant *entrant_new(struct workload workload)
{
	struct entrant *entrant = xcalloc(1, sizeof(*entrant));

	*entrant = (struct entrant){ workload, 1 };
	return entrant;
}

static inline struct entrant *entrant_get(struct entrant *entrant)
{
	entrant->users++;
	return entrant;
}

static inline void entrant_put(struct entrant *entrant)
{
	if (!entrant || --entrant->users)
		return;
	free_workload(&entrant->workload);
	free(entrant->labels);
	free(entrant);
}

#endif
