// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <string.h>
#include <strings.h>

#include "cli/error.h"
#include "figures.h"

#define CYCLES	"unhalted_core_cycles"
#define NONE	(-1)

/* Each appears when its events do. */
static const struct derivation {
	const char *name, *unit, *label;
	const char *event, *divisor;
	int extra;
	double factor;
} derivations[] = {
	{ "core_power", "watts", "mean power", AET_ENERGY_EVENT, NULL, EXTRA_ELAPSED, 1 },
	{ "frequency", "GHz", "while running", CYCLES, NULL, EXTRA_CPU, 1 / 1e9 },
	{ "reference_ratio", "ratio", "per core cycle", "unhalted_ref_cycles", CYCLES, NONE, 1 },
	{ "uops_per_cycle", "ratio", "per cycle", "uops_retired", CYCLES, NONE, 1 },
	{ "instructions_per_cycle", "ratio", "per cycle", "inst_retired", CYCLES, NONE, 1 },
	{ "llc_hit_stall_share", "percent", "of cycles", "stalls_llc_hit", CYCLES, NONE, 100 },
	{ "llc_miss_stall_share", "percent", "of cycles", "stalls_llc_miss", CYCLES, NONE, 100 },
	{ "productive_share", "percent", "of cycles", "pcnt", CYCLES, NONE, 100 },
};

static int find_event(const struct aet_meter *meter, const char *name)
{
	for (size_t i = 0; i < meter->nr_events; i++) {
		if (!strcasecmp(meter->events[i].name, name))
			return i;
	}
	return NONE;
}

/* The event that the figure of that name is from, or NONE. */
static int find_source(const struct aet_meter *meter, const char *name)
{
	for (size_t d = 0; find_event(meter, name) == NONE && d < ARRAY_SIZE(derivations); d++) {
		if (!strcasecmp(derivations[d].name, name))
			return find_event(meter, derivations[d].event);
	}
	return find_event(meter, name);
}

/* A mask of the meter's events. */
static __u32 wanted_events(const struct report *report)
{
	char *list __free(malloc) = xstrdup(report->options->events ?: ""), *rest;
	__u32 mask = report->options->events ? 0 : ~0U;

	for (char *name = strtok_r(list, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
		int event = find_source(report->meter, name);

		mask |= event == NONE ? 0 : BIT(event);
	}
	return mask;
}

/* The last of that name, which is the whole machine's; or death. */
static size_t find_figure(const struct report *report, const char *name)
{
	for (size_t i = report->nr_figures; i--;) {
		if (!strcasecmp(report->figures[i].name, name))
			return i;
	}
	die("there is no event '%s' here; see 'aet list events', and the figures in aet(1)", name);
}

/* Energy if -e names it, or else the first figure there that is not an event. */
static void choose_headline(struct report *report)
{
	char *list __free(malloc) = xstrdup(report->options->events), *rest;
	bool named = false, chosen = false;

	for (char *name = strtok_r(list, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
		size_t index = find_figure(report, name);

		named = true;
		if (!strcasecmp(name, AET_ENERGY_EVENT) ||
		    (!chosen && report->figures[index].kind != FIGURE_EVENT)) {
			report->headline = index;
			chosen = true;
		}
	}
	if (!named)
		die("-e names no event; see 'aet list events'");
}

static void add_figure(struct report *report, struct figure figure)
{
	*(struct figure *)append(&report->figures, &report->nr_figures, sizeof(figure)) = figure;
}

static void add_derived(struct report *report, const struct derivation *how, int event, int package)
{
	int divisor = how->divisor ? find_event(report->meter, how->divisor) : NONE;

	if ((how->divisor && divisor == NONE) || find_event(report->meter, how->name) != NONE)
		return;
	/* CPU time is known only for a whole command, when it has ended. */
	if (how->extra == EXTRA_CPU && (report->options->nr_targets || package != WHOLE_MACHINE))
		return;
	add_figure(report, (struct figure){
		.name = how->name, .unit = how->unit, .label = how->label, .kind = FIGURE_DERIVED,
		.package = package, .in_intervals = how->extra != EXTRA_CPU,
		.event = event, .divisor = divisor, .extra = how->extra, .factor = how->factor,
	});
}

static void add_events(struct report *report, __u32 wanted, int package)
{
	report->headline = report->nr_figures;
	/* Another event must not stand in for it unasked. */
	if (!report->options->events && find_event(report->meter, AET_ENERGY_EVENT) == NONE)
		add_figure(report, (struct figure){
			.name = AET_ENERGY_EVENT, .unit = "joules", .kind = FIGURE_MISSING,
			.package = package, .in_intervals = true,
		});
	for (size_t i = 0; i < report->meter->nr_events; i++) {
		const struct aet_event *event = &report->meter->events[i];

		if (!(wanted & BIT(i)))
			continue;
		if (!strcmp(event->name, AET_ENERGY_EVENT))
			report->headline = report->nr_figures;
		add_figure(report, (struct figure){
			.name = event->name, .unit = event->unit, .kind = FIGURE_EVENT,
			.package = package, .whole = !event->fraction_bits, .in_intervals = true,
			.event = i, .divisor = NONE, .extra = NONE, .factor = 1,
		});
		for (size_t d = 0; d < ARRAY_SIZE(derivations); d++) {
			if (!strcmp(derivations[d].event, event->name))
				add_derived(report, &derivations[d], i, package);
		}
	}
}

static void add_extra(struct report *report, const char *name, const char *unit, enum extra extra)
{
	add_figure(report, (struct figure){
		.name = name, .unit = unit, .kind = FIGURE_EXTRA, .package = WHOLE_MACHINE,
		.extra = extra,
	});
}

void figures_choose(struct report *report)
{
	const struct options *options = report->options;
	__u32 wanted = wanted_events(report);

	for (size_t p = 0; options->per_package && p < report->meter->topology->count; p++)
		add_events(report, wanted, p);
	/* Last, so that the headline is the whole machine's. */
	add_events(report, wanted, WHOLE_MACHINE);
	if (options->whole) {
		add_extra(report, "package_share", "joules", EXTRA_PACKAGE);
		add_extra(report, "dram_share", "joules", EXTRA_DRAM);
	}
	add_extra(report, "elapsed_time", "seconds", EXTRA_ELAPSED);
	if (options->mode == MODE_COMMAND) {
		add_extra(report, "user_time", "seconds", EXTRA_USER);
		add_extra(report, "system_time", "seconds", EXTRA_SYSTEM);
	}
	if (options->mode == MODE_CGROUP)
		add_extra(report, "coverage", "percent", EXTRA_COVERAGE);
	if (options->events)
		choose_headline(report);
	if (report->figures[report->headline].kind == FIGURE_MISSING)
		report_note(report, "Energy is missing: this machine counts no %s; %s",
			    AET_ENERGY_EVENT, "'aet list events' says why.");
}

/* If a package is missing this is the sum of the others, and flagged. */
static struct value sum_event(const struct aet_meter *meter, const struct sums *sums, int event,
			      int package)
{
	struct value value = { .flags = sums->flags };
	bool known = false, fell = false;

	for (size_t p = 0; p < meter->topology->count; p++) {
		const struct aet_count *count = &sums->counts[p][event];

		if (package != WHOLE_MACHINE && package != (int)p)
			continue;
		value.number += count->value;
		value.flags |= count->flags;
		known |= count->known;
		fell |= sums->fallen[p] & BIT(event);
	}
	value.number = ldexpl(value.number, -(int)meter->events[event].fraction_bits);
	if (!known || fell)
		value.number = NAN;
	return value;
}

static struct value evaluate(const struct aet_meter *meter, const struct figure *figure,
			     const struct sums *sums, const double *extras)
{
	struct value value, divisor = { .number = 1 };

	if (figure->kind == FIGURE_EXTRA)
		return (struct value){ .number = extras[figure->extra] };
	if (figure->kind == FIGURE_MISSING)
		return (struct value){ .number = NAN, .flags = AET_UNAVAILABLE };
	value = sum_event(meter, sums, figure->event, figure->package);
	if (figure->divisor != NONE)
		divisor = sum_event(meter, sums, figure->divisor, figure->package);
	if (figure->extra != NONE)
		divisor.number = extras[figure->extra];
	value.number = divisor.number > 0 ? value.number * figure->factor / divisor.number : NAN;
	value.flags |= divisor.flags;
	return value;
}

struct value *figures_evaluate(const struct report *report, const struct sums *sums,
			       const double *extras)
{
	struct value *values = xcalloc(report->nr_figures, sizeof(*values));

	for (size_t i = 0; i < report->nr_figures; i++)
		values[i] = evaluate(report->meter, &report->figures[i], sums, extras);
	return values;
}
