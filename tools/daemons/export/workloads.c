// SPDX-License-Identifier: GPL-2.0-only
/* The workloads' series. What is measured and what is shared out never meet in one metric. */
#include <string.h>

#include "lib/history/recorder.h"
#include "lib/history/series.h"
#include "metric.h"
#include "workloads.h"

#define PREFIX "aet_workload_"

struct sample {
	char *labels;	/* without their braces */
	struct energy energy;
	bool shared;
};

struct samples {
	const struct filter *filter;
	struct sample *all;
	size_t count;
};

/* As text_escape(), but systemd's own \xNN stays as it is, or cAdvisor's id would not match. */
static char *escape_cgroup(const char *raw)
{
	char *text = text_escape(raw);

	for (char *at = text; (at = strstr(at, "\\134x"));)
		memmove(at + 1, at + 4, strlen(at + 4) + 1);
	return text;
}

static void add_sample(void *context, const struct workload *workload, struct energy energy)
{
	struct samples *samples = context;
	struct sample *sample;
	size_t length;
	FILE *out;

	if (!filter_has_workload(samples->filter, workload))
		return;
	sample = append(&samples->all, &samples->count, sizeof(*sample));
	*sample = (struct sample){ .energy = energy, .shared = workload->flags & AET_SHARED };
	out = allocated(open_memstream(&sample->labels, &length));
	for (int i = 0; i < NR_ATTRIBUTES; i++) {
		char *text __free(malloc) =
			(i == ATTR_CGROUP ? escape_cgroup : text_escape)(workload_get(workload, i));
		char *value __free(malloc) = metric_quote(text, "\\\"");

		if (*value && attributes[i].label)
			fprintf(out, "%s%s=\"%s\"", i ? "," : "", attributes[i].label, value);
	}
	fclose(out);
}

static void put_micro(FILE *out, __u64 value)
{
	fprintf(out, " %llu.%06llu\n", value / MICRO, value % MICRO);
}

static void write_total(FILE *out, const char *name, const char *type, const char *help,
			__u64 millionths)
{
	metric_declare(out, name, type, help);
	fputs(name, out);
	put_micro(out, millionths);
}

static void write_samples(FILE *out, const struct samples *samples)
{
	static const struct {
		const char *name, *help;
		size_t offset;
	} metrics[] = {
		{ PREFIX "core_energy_joules_total", "Measured: the energy of a workload's cores",
		  offsetof(struct energy, core) },
		{ PREFIX "package_share_joules_total", "Shared out: the rest of the packages",
		  offsetof(struct energy, package) },
		{ PREFIX "dram_share_joules_total", "Shared out: the memory's energy, by traffic",
		  offsetof(struct energy, dram) },
	};

	for (size_t m = 0; m < ARRAY_SIZE(metrics); m++) {
		metric_declare(out, metrics[m].name, "counter", metrics[m].help);
		for (size_t i = 0; i < samples->count; i++) {
			const struct sample *sample = &samples->all[i];

			fprintf(out, "%s{%s}", metrics[m].name, sample->labels);
			put_micro(out, *(__u64 *)((char *)&sample->energy + metrics[m].offset));
		}
	}
	metric_declare(out, PREFIX "shared", "gauge",
		       "There if the workload has also counted others, for lack of RMIDs");
	for (size_t i = 0; i < samples->count; i++) {
		if (samples->all[i].shared)
			fprintf(out, PREFIX "shared{%s} 1\n", samples->all[i].labels);
	}
}

/* If it cannot be read there are no series, which is better than others that count the same. */
static void write_history(FILE *out, struct samples *samples)
{
	struct history history;
	struct totals totals;

	history_open_to_read(&history, HISTORY_FILE);
	totals = history_totals(&history);
	history_each_series(&history, add_sample, samples);
	write_total(out, "aet_history_timestamp_seconds", "gauge",
		    "When the history was last added to; 0 if it cannot be read",
		    history.error ? 0 : totals.realtime / 1000);
	if (!history.error)
		write_samples(out, samples);
	if (totals.meters.platform)
		write_total(out, "aet_platform_energy_joules_total", "counter",
			    "The whole platform's energy, by RAPL", totals.meters.platform);
	if (totals.meters.wall)
		write_total(out, "aet_wall_energy_joules_total", "counter",
			    "The whole machine's energy, by its power meter", totals.meters.wall);
	history_close(&history);
}

void workloads_write(FILE *out, const struct filter *filter)
{
	struct samples samples = { .filter = filter };

	if (!history_exists())
		return;
	recorder_ask();
	write_history(out, &samples);
	while (samples.count)
		free(samples.all[--samples.count].labels);
	free(samples.all);
}
