/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_DOCTOR_LIMBO_H
#define AET_DOCTOR_LIMBO_H

#include "lib/base/base.h"

/*
 * How many RMIDs below @limit the resctrl at @mount keeps in limbo, or -1 if that cannot be
 * seen. It takes over a second.
 */
long limbo_count(const char *mount, size_t limit);

#endif
