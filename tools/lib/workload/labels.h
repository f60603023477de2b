/* SPDX-License-Identifier: GPL-2.0-only */
/* A workload's labels are one attribute: KEY=VALUE,KEY=VALUE, with %XX for '%', ',' and '='. */
#ifndef AET_LABELS_H
#define AET_LABELS_H

#include "workload.h"

/* Append one to @labels, which starts as NULL and is to be freed. */
void labels_add(char **labels, const char *key, const char *value);
/* The value of one, to be freed; or NULL if the workload has none of that key. */
char *workload_label(const struct workload *workload, const char *key);

#endif
