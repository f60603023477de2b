/* SPDX-License-Identifier: GPL-2.0-only */
/* Format 1 had a table row for each workload and minute, hour or local day. */
#ifndef AET_HISTORY_FORMAT_1_H
#define AET_HISTORY_FORMAT_1_H

#include "history.h"

/* Fill the empty tables of format 2 from it. */
void format_1_convert(struct history *history);

#endif
