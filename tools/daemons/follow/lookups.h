/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The threads that look names up, which can take any time. Each runtime has its own, so a user
 * database or a disk that hangs holds up only the names that depend on it.
 */
#ifndef AET_FOLLOW_LOOKUPS_H
#define AET_FOLLOW_LOOKUPS_H

#include "lib/runtime/runtime.h"

struct lookup {
	void *owner;
	struct identity identity;
	unsigned int result;	/* of runtime_look_up() */
};

/* They last until we exit. */
struct lookups *lookups_start(const struct host *host);
/* It is readable when one is done. */
int lookups_fd(const struct lookups *lookups);
/* For a copy of @identity. False if too many are waiting. */
bool lookups_ask(struct lookups *lookups, const struct identity *identity, void *owner);
/* One that is done, to be freed with its identity; or NULL. */
struct lookup *lookups_take(struct lookups *lookups);

#endif
