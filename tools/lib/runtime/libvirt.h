/* SPDX-License-Identifier: GPL-2.0-only */
/* libvirt's guests, and OpenStack's among them. */
#ifndef AET_RUNTIME_LIBVIRT_H
#define AET_RUNTIME_LIBVIRT_H

#include "claim.h"

extern const struct runtime libvirt_guest;

#endif
