/* SPDX-License-Identifier: GPL-2.0-only */
/* containerd's bundles, which Kubernetes and nerdctl both have. */
#ifndef AET_RUNTIME_CONTAINERD_H
#define AET_RUNTIME_CONTAINERD_H

#include "files.h"

/* The config.json of one of root's containers, or NULL. */
struct json_object *containerd_config(const struct host *host, const struct identity *identity);

#endif
