/* SPDX-License-Identifier: GPL-2.0-only */
/* Pods and their containers, under any runtime. */
#ifndef AET_RUNTIME_KUBERNETES_H
#define AET_RUNTIME_KUBERNETES_H

#include "claim.h"

extern const struct runtime kubernetes_pod;
extern const struct runtime kubernetes_container;

#endif
