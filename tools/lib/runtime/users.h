/* SPDX-License-Identifier: GPL-2.0-only */
/* The user database, and what users without privileges may call their containers. */
#ifndef AET_RUNTIME_USERS_H
#define AET_RUNTIME_USERS_H

#include "identity.h"

/* Returns whether the user has a name. If not, and none is known, the number stands for it. */
bool learn_user(struct identity *identity, uid_t uid);
/* To be freed; or NULL. */
char *user_home(uid_t uid);
/* @name may be NULL. Returns LOOK_UP_* bits. */
unsigned int learn_container(struct identity *identity, const char *name);

#endif
