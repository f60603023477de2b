/* SPDX-License-Identifier: GPL-2.0-only */
/* The machines of systemd-nspawn, and others that are registered with machined. */
#ifndef AET_RUNTIME_NSPAWN_H
#define AET_RUNTIME_NSPAWN_H

#include "claim.h"

extern const struct runtime nspawn_machine;

#endif
