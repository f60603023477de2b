/* SPDX-License-Identifier: GPL-2.0-only */
/* Taking up what an earlier daemon has left: its tally, and its groups with their tasks. */
#ifndef AET_FOLLOW_INHERIT_H
#define AET_FOLLOW_INHERIT_H

#include "follower.h"

/* False if there are no counters; the failure is libaet's. */
bool inherit(struct follower *follower);

#endif
