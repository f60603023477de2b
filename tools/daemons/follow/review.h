/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading the counters, and all that follows from them: credits, deals and hand-overs. */
#ifndef AET_FOLLOW_REVIEW_H
#define AET_FOLLOW_REVIEW_H

#include "follower.h"

/* False if the counters are now of another mount, so that all that we know of them is void. */
bool review(struct follower *follower);
/* Look only at the pools' gauges, and make a review due if they show a need for one. */
void review_gauges(struct follower *follower);
/* Set when each of those two is due. */
void review_schedule(struct follower *follower);
/* Take note of who may read the counters, and of how many RMIDs there are. */
void review_mount(struct follower *follower);

#endif
