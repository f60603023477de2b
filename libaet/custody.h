/* SPDX-License-Identifier: MIT */
#ifndef LIBAET_CUSTODY_H
#define LIBAET_CUSTODY_H

#include "temporary.h"

struct aet_custody {
	const struct aet *aet;
	struct aet_meter *meter;
	struct temporary *groups;	/* one for each home */
	size_t nr_groups;
};

/* Our group of that path, or NULL. */
const struct temporary *custody_group_at(const struct aet_custody *custody, const char *path);
/* Our group for the threads of @home, which is made if need be. Returns its index. */
int custody_group_for(struct aet_custody *custody, const char *home);
/* Give back every task, and keep the groups. */
int custody_empty(struct aet_custody *custody);

#endif
