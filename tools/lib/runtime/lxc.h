/* SPDX-License-Identifier: GPL-2.0-only */
/* The containers of LXC, and of Incus and LXD, which use it. */
#ifndef AET_RUNTIME_LXC_H
#define AET_RUNTIME_LXC_H

#include "claim.h"

extern const struct runtime lxc_container;

#endif
