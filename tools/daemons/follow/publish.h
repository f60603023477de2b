/* SPDX-License-Identifier: GPL-2.0-only */
/* Writing what has changed to the tally, and to the groups' records. */
#ifndef AET_FOLLOW_PUBLISH_H
#define AET_FOLLOW_PUBLISH_H

#include "follower.h"

/* Readers take us for hung unless we do it again by the next review. */
void publish(struct follower *follower);

#endif
