// SPDX-License-Identifier: GPL-2.0-only
/* The workloads' series. The cores' energy and what is shared out never meet in one metric. */
#include "lib/base/prometheus.h"
#include "lib/history/recorder.h"
#include "lib/history/series.h"
#include "metric.h"
#include "workloads.h"

#define PREFIX "aet_workload_"

enum figure { CORE, ESTIMATED, PACKAGE, DRAM, NR_FIGURES };

static const struct {
	const char *name, *help;
} figures[NR_FIGURES] = {
	[CORE] = { PREFIX "core_energy_joules_total", "The energy of a workload's cores" },
	[ESTIMATED] = { PREFIX "core_estimated_joules_total",
			"The part of its core energy that was dealt out of a pool by CPU time" },
	[PACKAGE] = { PREFIX "package_share_joules_total", "Shared out: the rest of the packages" },
	[DRAM] = { PREFIX "dram_share_joules_total", "Shared out: the memory's energy" },
};

struct sample {
	char *labels;
	__u64 microjoules[NR_FIGURES];
	bool has_estimate;
};

struct samples {
	const struct filter *filter;
	struct sample *all;
	size_t count;
};

static void add_sample(void *context, const struct series *series)
{
	const struct workload workload = {
		.values = { [ATTR_KIND] = (char *)series->kind, [ATTR_NAME] = (char *)series->name }
	};
	struct samples *samples = context;
	char *labels;

	if (!filter_has_workload(samples->filter, &workload))
		return;
	labels = xcalloc(strlen(series->labels) + sizeof("{}"), 1);
	strcpy(stpcpy(stpcpy(labels, "{"), series->labels), "}");
	*(struct sample *)append(&samples->all, &samples->count, sizeof(struct sample)) =
		(struct sample){
			.labels = labels,
			.microjoules[CORE] = series->energy.core,
			.microjoules[ESTIMATED] = series->energy.core_estimated,
			.microjoules[PACKAGE] = series->energy.package,
			.microjoules[DRAM] = series->energy.dram,
			.has_estimate = series->has_estimate,
		};
}

static void free_samples(struct samples *samples)
{
	while (samples->count)
		free(samples->all[--samples->count].labels);
	free(samples->all);
}

static void write_figure(FILE *out, const struct samples *samples, enum figure figure)
{
	prometheus_declare(out, figures[figure].name, "counter", figures[figure].help);
	for (size_t i = 0; i < samples->count; i++) {
		const struct sample *sample = &samples->all[i];

		if (figure != ESTIMATED || sample->has_estimate)
			metric_write_millionths(out, figures[figure].name, sample->labels,
						sample->microjoules[figure]);
	}
}

static void write_total(FILE *out, const char *name, const char *type, const char *help,
			__u64 millionths)
{
	prometheus_declare(out, name, type, help);
	metric_write_millionths(out, name, "", millionths);
}

void workloads_write(FILE *out, const struct filter *filter)
{
	struct samples samples __free(samples) = { .filter = filter };
	struct history history;
	struct totals totals;

	if (!filter->history) {
		if (!history_exists())
			return;
		recorder_ask();
	}
	history_open_to_read(&history, filter->history ?: HISTORY_FILE);
	totals = history_totals(&history);
	history_each_series(&history, add_sample, &samples);
	write_total(out, "aet_history_timestamp_seconds", "gauge",
		    "When the history was last added to; 0 if it cannot be read",
		    history.error ? 0 : totals.realtime / 1000);
	for (int figure = 0; figure < NR_FIGURES && !history.error; figure++)
		write_figure(out, &samples, figure);
	if (totals.meters.platform)
		write_total(out, "aet_platform_energy_joules_total", "counter",
			    "The whole platform's energy, by RAPL", totals.meters.platform);
	if (totals.meters.wall)
		write_total(out, "aet_wall_energy_joules_total", "counter",
			    "The whole machine's energy, by its power meter", totals.meters.wall);
	history_close(&history);
}
