/* SPDX-License-Identifier: GPL-2.0-only */
/* podman's containers. */
#ifndef AET_RUNTIME_PODMAN_H
#define AET_RUNTIME_PODMAN_H

#include "claim.h"

extern const struct runtime podman_container;

#endif
