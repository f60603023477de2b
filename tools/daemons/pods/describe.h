/* SPDX-License-Identifier: GPL-2.0-only */
/* From a pod as the API server gives it to its note. Its author has chosen most of it. */
#ifndef AET_PODS_DESCRIBE_H
#define AET_PODS_DESCRIBE_H

#include "lib/runtime/files.h"

/* The one that its cgroup has; or NULL. */
const char *describe_uid(struct json_object *pod);
/* To be freed. @keys are those of the labels to keep, with commas. */
char *describe_pod(struct json_object *pod, const char *keys);

#endif
