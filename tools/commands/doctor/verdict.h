/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_DOCTOR_VERDICT_H
#define AET_DOCTOR_VERDICT_H

#include "lib/base/base.h"

#define REPORT_IT "send us 'aet doctor --report'"

struct json_object;

enum verdict { GOOD, WARN, FAIL };

/* Print one line of the examination. The text is escaped. */
__printf(3, 4) void verdict(enum verdict kind, const char *check, const char *format, ...);
/* Print libaet's last failure as one. */
void verdict_of_failure(enum verdict kind, const char *check);
/* From now on, add them to @array instead of printing them. */
void verdicts_collect(struct json_object *array);
bool verdicts_have_failure(void);

#endif
