/* SPDX-License-Identifier: GPL-2.0-only */
/* Docker's containers. */
#ifndef AET_RUNTIME_DOCKER_H
#define AET_RUNTIME_DOCKER_H

#include "claim.h"
#include "files.h"

extern const struct runtime docker_container;

/* What Docker keeps of the container, or NULL. */
struct json_object *docker_config(const struct host *host, const struct identity *identity);

#endif
