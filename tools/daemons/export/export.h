/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_EXPORT_H
#define AET_EXPORT_H

#include <stdio.h>

#include "lib/workload/workload.h"

#define DEFAULT_HOST	"127.0.0.1"
#define DEFAULT_PORT	"9788"

/* Which of the groups' series are wanted. An empty list allows all. */
struct filter {
	const char **events;
	size_t nr_events;
	const char **groups;	/* shell patterns for a path or a last name */
	size_t nr_groups;
};

/* The groups' metrics in Prometheus's text format. */
void metrics_write_groups(FILE *out, const struct aet_snapshot *snapshot,
			  const struct filter *filter);
/* The workloads' metrics, from the history if there is one. */
void metrics_write_workloads(FILE *out, const struct filter *filter);
/* A backslash before each of @special, as HELP lines and label values need. To be freed. */
char *metrics_quote(const char *text, const char *special);
/* Read the machine once and write every metric; on failure, write nothing. */
int metrics_scrape(FILE *out, const struct filter *filter);
/* What stands for them when the counters cannot be read. */
void metrics_write_silence(FILE *out);
/* Die if it names an event that no layout has. */
void filter_check(const struct filter *filter);
bool filter_has_event(const struct filter *filter, const char *name);
bool filter_has_group(const struct filter *filter, const char *path);
bool filter_has_workload(const struct filter *filter, const struct workload *workload);
/* The HELP and TYPE lines of a metric. */
void metrics_declare(FILE *out, const char *name, const char *type, const char *help);

/* Serve on "[HOST:]PORT" until SIGINT or SIGTERM, reusing a page for @cache_ns. */
void server_run(const char *address, __u64 cache_ns, const struct filter *filter);

#endif
