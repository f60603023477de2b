/* SPDX-License-Identifier: GPL-2.0-only */
/* A workload's labels are one attribute: KEY=VALUE,KEY=VALUE, with %XX for '%', ',' and '='. */
#ifndef AET_LABELS_H
#define AET_LABELS_H

#include "workload.h"

/* Append one to @labels, which starts as NULL and is to be freed. */
void labels_add(char **labels, const char *key, const char *value);
/* The value of one, to be freed; or NULL if there is none of that key. */
char *labels_get(const char *labels, const char *key);
/* As kube-state-metrics names them, each after a comma: ,label_team="data". To be freed. */
char *labels_for_prometheus(const struct workload *workload);

static inline char *workload_label(const struct workload *workload, const char *key)
{
	return labels_get(workload_get(workload, ATTR_LABELS), key);
}

#endif
