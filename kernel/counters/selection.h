/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AET_SELECTION_H
#define _AET_SELECTION_H

#include "intel_aet.h"

#define AET_MAX_SELECTED 16

/* The regions that a module parameter names, by kind or by GUID. */
struct aet_selection {
	bool kinds[AET_KINDS];
	unsigned int nr_guids;
	u32 guids[AET_MAX_SELECTED];
};

int aet_selection_parse(struct aet_selection *selection, const char *parameter, const char *text);
bool aet_selection_has(const struct aet_selection *selection, enum aet_kind kind, u32 guid);

#endif
