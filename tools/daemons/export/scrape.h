/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_EXPORT_SCRAPE_H
#define AET_EXPORT_SCRAPE_H

#include "filter.h"

/* Read the machine once and write every metric; on failure, write nothing. */
int scrape_write(FILE *out, const struct filter *filter);
/* What stands for them when the counters cannot be read. */
void scrape_write_silence(FILE *out);

#endif
