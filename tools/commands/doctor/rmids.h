/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_DOCTOR_RMIDS_H
#define AET_DOCTOR_RMIDS_H

#include "lib/base/base.h"

void check_rmids(const struct aet *aet, const struct aet_snapshot *snapshot);
void check_snc(const struct aet *aet);

#endif
