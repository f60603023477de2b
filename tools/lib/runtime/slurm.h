/* SPDX-License-Identifier: GPL-2.0-only */
/* Slurm's jobs. */
#ifndef AET_RUNTIME_SLURM_H
#define AET_RUNTIME_SLURM_H

#include "claim.h"

extern const struct runtime slurm_job;

#endif
