/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AET_EXPORT_METRIC_H
#define AET_EXPORT_METRIC_H

#include "lib/base/base.h"

/* The counter of one event, in base units. */
struct metric {
	char name[2 * AET_WORD_SIZE + 32];
	const struct aet_event *event;
	const char *exponent;	/* from the event's unit to the base unit */
	unsigned int decimals;
	__u64 scale;		/* 10 to the power of decimals */
};

/* One for each of the snapshot's events, with a name that starts with @prefix. To be freed. */
struct metric *metrics_of_events(const struct aet_snapshot *snapshot, const char *prefix);
void metric_declare(FILE *out, const struct metric *metric);
/* @labels has its braces. */
void metric_write_count(FILE *out, const struct metric *metric, const char *labels, __u64 count);
void metric_write_millionths(FILE *out, const char *name, const char *labels, __u64 millionths);

#endif
