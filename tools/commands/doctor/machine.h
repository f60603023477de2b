/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_DOCTOR_MACHINE_H
#define AET_DOCTOR_MACHINE_H

#include "lib/base/base.h"

/* Whether the folder of a PCI function in sysfs is one that may have AET. */
bool is_telemetry_function(const char *dir);

/* These return whether the other checks have anything to look at. @aet may be NULL. */
bool check_hardware(void);
bool check_module(const struct aet *aet);

#endif
