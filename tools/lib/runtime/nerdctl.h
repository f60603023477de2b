/* SPDX-License-Identifier: GPL-2.0-only */
/* nerdctl's containers, and any other whose cgroup is a bare id. */
#ifndef AET_RUNTIME_NERDCTL_H
#define AET_RUNTIME_NERDCTL_H

#include "claim.h"

extern const struct runtime nerdctl_container;

#endif
