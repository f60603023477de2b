/* SPDX-License-Identifier: GPL-2.0-only */
/* --whole: the measured groups' shares of the rest of the packages, and of DRAM. */
#ifndef AET_STAT_SHARES_H
#define AET_STAT_SHARES_H

#include "session.h"

/* Without --whole they read nothing. Step at least every LONGEST_STEP_NS. */
void shares_begin(struct session *session);
void shares_step(struct session *session);
void shares_fill_in(struct session *session, const struct subject *subject, double *extras);

#endif
