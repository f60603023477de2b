/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_EXPORT_WORKLOADS_H
#define AET_EXPORT_WORKLOADS_H

#include "filter.h"

/* Nothing, unless there is a history. */
void workloads_write(FILE *out, const struct filter *filter);

#endif
