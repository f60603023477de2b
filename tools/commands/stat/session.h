/* SPDX-License-Identifier: GPL-2.0-only */
/* All that one aet stat has. */
#ifndef AET_STAT_SESSION_H
#define AET_STAT_SESSION_H

#include "report.h"

struct session {
	struct options options;
	struct aet *aet;
	struct gauge *gauges;		/* one for each group that is watched, or else one */
	size_t nr_gauges;
	struct aet_custody *custody;	/* for the first gauge; NULL if nothing is moved */
	struct report report;
	int signal_fd;
	bool outlived_signal;		/* the only command caught it, and exited as it chose */

	struct mark mark;		/* for --whole */
	bool lacks_packages, lacks_dram, explained_lack;
};

/* What may be taken into the custody at the start. */
static inline unsigned int session_may_take(const struct session *session)
{
	return session->options.steal ? AET_TAKE_MONITORED | AET_TAKE_MEASURED : 0;
}

/* shares.c. Without --whole they read nothing. Step at least every LONGEST_STEP_NS. */
void shares_begin(struct session *session);
void shares_step(struct session *session);
void shares_fill_in(struct session *session, const struct gauge *gauge, double *extras);

/* These add the series and their runs to the report, and return the status so far. */
int run_commands(struct session *session);
int watch_target(struct session *session);

#endif
