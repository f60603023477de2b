/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_EXPORT_EVENTS_H
#define AET_EXPORT_EVENTS_H

#include "filter.h"

/* The workloads' events that the filter asks for. @snapshot has been billed to lenders. */
void events_write(FILE *out, const struct aet *aet, const struct aet_snapshot *snapshot,
		  const struct filter *filter);

#endif
