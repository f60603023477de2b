/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_DOCTOR_SELF_TEST_H
#define AET_DOCTOR_SELF_TEST_H

#include "lib/base/base.h"

void self_test(const struct aet *aet);

#endif
