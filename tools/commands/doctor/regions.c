// SPDX-License-Identifier: GPL-2.0-only
/* The checks of the module's regions: which are served, and whether they count soundly. */
#include <string.h>

#include "regions.h"
#include "verdict.h"

/* A hundred times the period at which an aggregator updates. */
#define WATCH_NS	(200 * NSEC_PER_MSEC)

static const struct ailment {
	const char *state;
	enum verdict verdict;
	const char *cure;
} ailments[] = {
	{ "forced", WARN, "its counts can be wrong, so load the module without force=" },
	{ "off", WARN, "energy does not need it, and with force= its counts can be wrong" },
	{ "disabled", WARN, "load the module without disable= to have it" },
	{ "absent", FAIL, "rescan PCI, or unbind the function's other driver" },
	{ "unresponsive", FAIL, "look for PCI errors in dmesg" },
	{ "refused", FAIL, "update the BIOS, or " REPORT_IT },
};

static bool are_alike(const struct aet_region *a, const struct aet_region *b)
{
	return !strcmp(a->guid, b->guid) && !strcmp(a->state, b->state) &&
	       !strcmp(a->reason, b->reason);
}

static void explain_unknown(const struct aet_region *region)
{
	verdict(FAIL, "regions",
		"GUID %s (%s) is unknown: %s; %s > %s.layout', put that in %s, and write 1 to %s",
		region->guid, region->kind, region->reason,
		"find its XML in Intel's Intel-PMT repository, run 'aet-import-layout FILE.xml",
		region->guid, "/lib/firmware/intel/aet", SYSFS_DIR "/rescan");
}

static void explain(const struct aet_region *region, size_t others)
{
	char *more __free(malloc) = others ? xasprintf(" and %zu more", others) : xstrdup("");
	struct ailment ailment = { .verdict = WARN, .cure = "update aet" };

	for (size_t i = 0; i < ARRAY_SIZE(ailments); i++) {
		if (!strcmp(region->state, ailments[i].state))
			ailment = ailments[i];
	}
	if (!strcmp(region->state, "off") && !strcmp(region->kind, "energy"))
		ailment = (struct ailment){ .verdict = FAIL, .cure = REPORT_IT };
	if (strstr(region->reason, "layout file"))
		ailment.cure = "check it with 'aet-import-layout --check', and install it again";
	verdict(ailment.verdict, "regions", "%s%s (%s, GUID %s) %s %s: %s; %s", region->name, more,
		region->kind, region->guid, others ? "are" : "is", region->state, region->reason,
		ailment.cure);
}

void check_regions(const struct aet_regions *regions)
{
	size_t served = 0;

	for (size_t i = 0; i < regions->count; i++) {
		const struct aet_region *region = aet_regions_get(regions, i);
		size_t earlier = 0, later = 0;

		served += region->served;
		for (size_t k = 0; k < regions->count; k++) {
			earlier += k < i && are_alike(region, aet_regions_get(regions, k));
			later += k > i && are_alike(region, aet_regions_get(regions, k));
		}
		/* A stalled clock has its own check. */
		if (earlier || !strcmp(region->state, "active") ||
		    !strcmp(region->state, "stalled"))
			continue;
		if (!strcmp(region->state, "unknown"))
			explain_unknown(region);
		else
			explain(region, later);
	}
	if (regions->count)
		verdict(served ? GOOD : FAIL, "regions", "%zu of %zu are served", served,
			regions->count);
	else
		verdict(FAIL, "regions", "firmware lists no per-RMID region; %s",
			"AET needs a Xeon from Clearwater Forest on, with a BIOS that enables it");
}

/* These return whether the region is sound. */
static bool check_losses(const struct aet_region *region)
{
	__u64 losses = aet_region_read_losses(region);

	if (losses > region->data_losses)
		verdict(FAIL, "data loss", "%s is losing data now, so package %d counts low; %s",
			region->name, region->package, "if that goes on, " REPORT_IT);
	else if (losses)
		verdict(WARN, "data loss", "%s has lost data %llu time(s), but not now; %s",
			region->name, losses, "distrust the totals that 'aet list' flags");
	return !losses;
}

static bool check_clock(const struct aet_region *region, double before)
{
	/* A clock at zero has never run: its die has no cores. */
	if (!before || aet_region_read_clock(region) != before)
		return true;
	verdict(FAIL, "clocks", "%s has stopped updating, so package %d counts low; %s",
		region->name, region->package, "reboot, and " REPORT_IT);
	return false;
}

void check_aggregators(const struct aet_regions *regions)
{
	double *clocks __free(malloc) = xcalloc(regions->count, sizeof(*clocks));
	bool lossless = true, running = true;
	size_t started = 0;

	for (size_t i = 0; i < regions->count; i++) {
		clocks[i] = aet_region_read_clock(aet_regions_get(regions, i));
		started += clocks[i] != 0;
	}
	sleep_ns(WATCH_NS);
	for (size_t i = 0; i < regions->count; i++)
		lossless &= check_losses(aet_regions_get(regions, i));
	if (lossless)
		verdict(GOOD, "data loss", "none");
	for (size_t i = 0; i < regions->count; i++)
		running &= check_clock(aet_regions_get(regions, i), clocks[i]);
	if (!started)
		verdict(FAIL, "clocks", "no aggregator has ever updated; " REPORT_IT);
	else if (running)
		verdict(GOOD, "clocks", "%zu are running", started);
}
