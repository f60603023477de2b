/* SPDX-License-Identifier: GPL-2.0-only */
/* Looking at every thread, to mend what the news has missed or another program has undone. */
#ifndef AET_FOLLOW_SWEEP_H
#define AET_FOLLOW_SWEEP_H

#include "follower.h"

/* Start one if that is due, and do a piece of it. Returns when there is more to do. */
__u64 sweep_tend(struct follower *follower);

#endif
