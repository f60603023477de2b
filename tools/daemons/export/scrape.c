// SPDX-License-Identifier: GPL-2.0-only
/* One scrape: the machine's health, and then the groups' and the workloads' series. */
#include "events.h"
#include "groups.h"
#include "lib/base/prometheus.h"
#include "scrape.h"
#include "workloads.h"

static void write_gauge(FILE *out, const char *name, const char *help, __u64 value)
{
	prometheus_declare(out, name, "gauge", help);
	fprintf(out, "%s %llu\n", name, value);
}

static void write_packages(FILE *out, const struct aet_snapshot *snapshot)
{
	const struct aet_group *root = aet_snapshot_find_id(snapshot, AET_ROOT_ID);

	prometheus_declare(out, "aet_package_available", "gauge",
			   "Whether the package gives a count of every event");
	for (size_t i = 0; root && i < snapshot->nr_packages; i++) {
		bool available = true;

		for (size_t event = 0; event < snapshot->nr_events; event++)
			available &= aet_group_count(root, snapshot->packages[i], event).known;
		fprintf(out, "aet_package_available{package=\"%d\"} %d\n", snapshot->packages[i],
			available);
	}
}

static void write_rmids(FILE *out, const struct aet_snapshot *snapshot, const struct aet *aet)
{
	unsigned int offered, counted, used = 0, followed = 0;

	for (size_t i = 0; i < snapshot->nr_groups; i++) {
		const struct aet_group *group = aet_snapshot_group(snapshot, i);

		used += group->exists;
		followed += group->exists && aet_path_is_followed(group->path);
	}
	aet_rmids(aet, &offered, &counted);
	if (counted)
		write_gauge(out, "aet_rmids", "How many RMIDs resctrl hands out that have counters",
			    offered < counted ? offered : counted);
	write_gauge(out, "aet_rmids_used", "How many RMIDs belong to a group", used);
	write_gauge(out, "aet_rmids_followed", "How many of those aet follow has", followed);
}

static void write_regions(FILE *out, const struct aet_regions *regions)
{
	const struct aet_region *region;

	prometheus_declare(out, "aet_region_info", "gauge", "A telemetry region and its state");
	for (size_t i = 0; (region = aet_regions_get(regions, i)); i++) {
		fprintf(out, "aet_region_info{region=\"%s\",package=\"%d\",", region->name,
			region->package);
		fprintf(out, "kind=\"%s\",guid=\"%s\",state=\"%s\"} 1\n", region->kind,
			region->guid, region->state);
	}
	prometheus_declare(out, "aet_region_data_losses_total", "counter",
			   "How often the region's aggregator has lost data");
	for (size_t i = 0; (region = aet_regions_get(regions, i)); i++) {
		if (region->served)
			fprintf(out, "%s{region=\"%s\",package=\"%d\"} %llu\n",
				"aet_region_data_losses_total", region->name, region->package,
				region->data_losses);
	}
}

static void write_pulse(FILE *out, bool up, __u64 realtime)
{
	write_gauge(out, "aet_up", "Whether the counters could be read", up);
	write_gauge(out, "aet_read_timestamp_seconds", "When that was tried",
		    realtime / NSEC_PER_SEC);
}

void scrape_write_silence(FILE *out)
{
	write_pulse(out, false, clock_ns(CLOCK_REALTIME));
}

int scrape_write(FILE *out, const struct filter *filter)
{
	struct aet_snapshot *snapshot __free(snapshot) = NULL;
	struct aet *aet __free(context) = NULL;
	int err;

	/* Every time, as aetfs can be mounted or moved while we run. */
	err = aet_open(NULL, &aet) ?: aet_snapshot_read(aet, &snapshot);
	if (err)
		return err;
	write_pulse(out, true, snapshot->realtime);
	write_gauge(out, "aet_energy_available", "Whether " AET_ENERGY_EVENT " is among the events",
		    aet_snapshot_find_event(snapshot, AET_ENERGY_EVENT) >= 0);
	write_gauge(out, "aet_counts_conserved",
		    "1 on aetfs; 0 on Linux's own driver, whose counts can fall", snapshot->totals);
	write_packages(out, snapshot);
	write_rmids(out, snapshot, aet);
	write_regions(out, snapshot->regions);
	aet_snapshot_bill_lenders(snapshot);
	groups_write(out, snapshot, filter);
	if (filter_has_event(filter, AET_ENERGY_EVENT))
		workloads_write(out, filter);
	events_write(out, aet, snapshot, filter);
	return 0;
}
