/* SPDX-License-Identifier: GPL-2.0-only */
/* The rules by which energy that is not measured for each workload is shared out. */
#ifndef AET_ENERGY_SHARE_H
#define AET_ENERGY_SHARE_H

#include "step.h"

/* @parts are in proportion to @weights and add up to @total. False if no weight is above 0. */
bool apportion(__u64 total, const __u64 *weights, __u64 *parts, size_t count);
/* The part of @energy for which the CPUs of @package were idle. */
__u64 share_of_idle(const struct mark *before, const struct mark *after, int package, __u64 energy);
/* By core energy on the snapshot's package number @index. False if nobody used any. */
bool share_package(struct step *step, size_t index, __u64 energy);
void share_dram(struct step *step, const struct mark *before, const struct mark *after,
		__u64 energy);

#endif
