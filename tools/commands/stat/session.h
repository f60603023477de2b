/* SPDX-License-Identifier: GPL-2.0-only */
/* All that one aet stat has. */
#ifndef AET_STAT_SESSION_H
#define AET_STAT_SESSION_H

#include "report.h"

struct session {
	struct options options;
	struct aet *aet;
	struct subject *subjects;	/* one for each group that is watched, or else one */
	size_t nr_subjects;
	struct aet_custody *borrowed;	/* the first subject's tasks, if any are moved */
	struct report report;
	int signal_fd;
	bool outlived_signal;		/* the only command caught it, and exited as it chose */
	bool explained_delegation;

	struct mark mark;		/* for --whole */
	bool lacks_packages, lacks_dram, explained_lack;
};

/* Which tasks may be borrowed at the start. */
static inline unsigned int session_may_take(const struct session *session)
{
	return session->options.steal ? AET_TAKE_MONITORED | AET_TAKE_MEASURED : 0;
}

#endif
