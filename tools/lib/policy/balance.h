/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_POLICY_BALANCE_H
#define AET_POLICY_BALANCE_H

#include "policy.h"

/* Move places to those who need them most. Call it when the places have been warmed and dealt. */
void policy_balance(struct policy *policy);
/* Only give free places to those who have woken, unless there are few. False if none gets one. */
bool policy_promote(struct policy *policy);

#endif
