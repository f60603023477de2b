/* SPDX-License-Identifier: MIT */
/* Tasks that are borrowed for a measurement, which aet.h calls an aet_custody. */
#ifndef LIBAET_BORROWED_H
#define LIBAET_BORROWED_H

#include "temporary.h"

struct aet_custody {
	const struct aet *aet;
	struct aet_meter *meter;
	struct temporary *groups;	/* one for each group that tasks come from */
	size_t nr_groups;
};

/* Our group of that path, or NULL. */
const struct temporary *borrowed_group_at(const struct aet_custody *borrowed, const char *path);
/* Our group for the threads of @home, which is made if need be. Returns its index. */
int borrowed_group_for(struct aet_custody *borrowed, const char *home);
/* Give back every task, and keep the groups. */
int borrowed_empty(struct aet_custody *borrowed);

#endif
