/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_DOCTOR_H
#define AET_DOCTOR_H

#include <stdio.h>

#include "lib/base/base.h"

enum verdict { GOOD, WARN, FAIL };

/* Print one line of the examination. The text is escaped. */
__printf(3, 4) void verdict(enum verdict kind, const char *check, const char *format, ...);
/* Print libaet's last failure as one. */
void verdict_of_failure(enum verdict kind, const char *check);

/* Whether the folder of a PCI function in sysfs is one that may have AET. */
bool is_telemetry_function(const char *dir);

void check_regions(const struct aet_regions *regions);
void check_aggregators(const struct aet_regions *regions);
void self_test(const struct aet *aet);
void check_following(const struct aet *aet, const struct aet_snapshot *snapshot);
void check_zones(void);
void check_history(void);
void check_neighbours(const struct aet_snapshot *snapshot);
void print_bug_report(FILE *out, const struct aet *aet);

#endif
