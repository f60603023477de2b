/* SPDX-License-Identifier: GPL-2.0-only */
/* What a bill must know of some attributes. One that is not named here needs nothing. */
#ifndef AET_WORKLOAD_TRAITS_H
#define AET_WORKLOAD_TRAITS_H

#include "workload.h"

/* The history does not keep these. */
#define UNSTORED_ATTRIBUTES	BIT(ATTR_CGROUP)
/* All that history format 1 kept. Programs find these before the figures in a report's CSV. */
#define FIRST_ATTRIBUTES	(BIT(ATTR_KIND) | BIT(ATTR_NAME) | BIT(ATTR_USER) | \
				 BIT(ATTR_NAMESPACE))
/* Whoever starts a container or a guest gives it these, as they please. */
#define CHOSEN_ATTRIBUTES	(BIT(ATTR_NAME) | BIT(ATTR_POD) | BIT(ATTR_CONTAINER) | \
				 BIT(ATTR_PROJECT) | BIT(ATTR_LABELS) | BIT(ATTR_CONTROLLER))

/* The attribute that says who started it, if that was not the host's administrator; or -1. */
int workload_starter(const struct workload *workload);
/* In CPUs; 0 if it has reserved none. */
double workload_size(const struct workload *workload);

#endif
