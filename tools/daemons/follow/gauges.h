/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A gauge is one pool's energy, which the module gives for far less than a snapshot of every group.
 * It serves to watch for a sleeper that wakes. Nothing is billed from it.
 */
#ifndef AET_FOLLOW_GAUGES_H
#define AET_FOLLOW_GAUGES_H

#include "follower.h"

/* Warm each pool by what its gauge has risen, and give one to those that can have one. */
void gauges_read(struct follower *follower);

#endif
