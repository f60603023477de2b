/* SPDX-License-Identifier: GPL-2.0-only */
/* Text in Prometheus's format. */
#ifndef AET_PROMETHEUS_H
#define AET_PROMETHEUS_H

#include "base.h"

/* For a label's value, what has been through text_escape(). To be freed. */
char *prometheus_quote(const char *text);
/* The HELP and TYPE lines of a metric. */
void prometheus_declare(FILE *out, const char *name, const char *type, const char *help);

#endif
