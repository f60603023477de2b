/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_DOCTOR_HISTORY_H
#define AET_DOCTOR_HISTORY_H

void check_zones(void);
void check_history(void);

#endif
