/* SPDX-License-Identifier: GPL-2.0-only */
/* Docker's containers. */
#ifndef AET_RUNTIME_DOCKER_H
#define AET_RUNTIME_DOCKER_H

#include "claim.h"

extern const struct runtime docker_container;

#endif
