/* SPDX-License-Identifier: GPL-2.0-only */
/* The guests of Proxmox VE. */
#ifndef AET_RUNTIME_PROXMOX_H
#define AET_RUNTIME_PROXMOX_H

#include "claim.h"

extern const struct runtime proxmox_vm;
extern const struct runtime proxmox_container;

#endif
