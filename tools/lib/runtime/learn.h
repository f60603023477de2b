/* SPDX-License-Identifier: GPL-2.0-only */
/* Attributes that every runtime sets in the same way, so that users can forge none. */
#ifndef AET_RUNTIME_LEARN_H
#define AET_RUNTIME_LEARN_H

#include "files.h"

/* Returns whether the user has a name. If not, and none is known, the number stands for it. */
bool learn_user(struct identity *identity, uid_t uid);
/* To be freed; or NULL. */
char *user_home(uid_t uid);
/* As identity_learn(), but what a user has chosen gets "USER/" before it. */
bool learn_chosen(struct identity *identity, enum attribute attribute, const char *value);
/* Its name, which may be NULL, and its size. Returns LOOK_UP_* bits. */
unsigned int learn_container(const struct host *host, struct identity *identity, const char *name);
/* The attribute for those of a JSON object that are @wanted, as in struct host; or NULL. */
char *labels_kept(const char *wanted, struct json_object *labels);
/* Its Compose project and the labels that are to be kept, from a JSON object or NULL. */
void learn_labels(const struct host *host, struct identity *identity, struct json_object *labels);
/* The lesser of its cgroup's quota and its cpuset. */
void learn_size(const struct host *host, struct identity *identity);
/* A size that its runtime states. Nothing changes unless it is above zero. */
void learn_cpus(struct identity *identity, double cpus);

#endif
