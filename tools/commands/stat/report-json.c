// SPDX-License-Identifier: GPL-2.0-only
/* The report as JSON. Documentation/stat.md has the schema. */
#include <math.h>

#include "report-json.h"

static struct json_object *member(struct json_object *object, const char *key)
{
	return json_object_object_get(object, key) ?:
	       json_add(object, key, json_object_new_object());
}

/* Put @value under "figures", or under "packages" and the package's number. */
static void place(const struct report *report, struct json_object *object, size_t index,
		  struct json_object *value)
{
	const struct figure *figure = &report->figures[index];
	const struct aet_package *package = figure_package(report, figure);

	object = package ? member(member(object, "packages"), format_exact(package->id).text) :
			   member(object, "figures");
	json_add(object, figure->name, value);
}

static struct json_object *describe(const char *unit, long double number, unsigned int flags)
{
	struct json_object *object = json_object_new_object();

	json_add(object, "value", json_number(number));
	json_add(object, "unit", json_text(unit));
	json_add(object, "flags", json_flags(flags));
	return object;
}

static struct json_object *describe_summary(const char *unit, struct summary summary)
{
	struct json_object *object = describe(unit, summary.estimate.mean, summary.flags);

	if (!isnan(summary.estimate.deviation))
		json_add(object, "deviation", json_number(summary.estimate.deviation));
	if (!isnan(summary.estimate.low)) {
		json_add(object, "low", json_number(summary.estimate.low));
		json_add(object, "high", json_number(summary.estimate.high));
	}
	return object;
}

static void print_interval(const struct report *report, size_t series, double time,
			   const struct value *values)
{
	struct json_object *object = json_document("interval");

	json_add(object, "time", json_number(time));
	json_add(object, "target", json_text(report->series[series].name));
	for (size_t i = 0; i < report->nr_figures; i++) {
		if (report->figures[i].in_intervals)
			place(report, object, i,
			      describe(report->figures[i].unit, values[i].number, values[i].flags));
	}
	json_print(report->stream, object, true);
}

static struct json_object *describe_run(const struct report *report, const struct run *run)
{
	struct json_object *object = json_object_new_object();
	unsigned int flags = 0;

	if (report->options->mode == MODE_COMMAND) {
		json_add(object, "status", json_number(run->status));
		json_add(object, "survivors", json_number(run->survivors));
	}
	for (size_t i = 0; i < report->nr_figures; i++) {
		place(report, object, i, json_number(run->values[i].number));
		flags |= run->values[i].flags;
	}
	json_add(object, "flags", json_flags(flags));
	return object;
}

static struct json_object *describe_difference(const struct report *report, size_t series)
{
	struct summary change = report_change(report, series);
	struct json_object *object = describe_summary("percent", change);

	json_add(object, "event", json_text(report->figures[report->headline].name));
	json_add(object, "significant",
		 json_object_new_boolean(change_is_significant(change.estimate)));
	return object;
}

static struct json_object *describe_series(const struct report *report, size_t index)
{
	const struct series *series = &report->series[index];
	struct json_object *object = json_object_new_object(), *runs;

	json_add(object, "target", json_text(series->name));
	for (size_t i = 0; i < report->nr_figures; i++)
		place(report, object, i,
		      describe_summary(report->figures[i].unit, report_summary(report, index, i)));
	if (index && report->options->nr_compared)
		json_add(object, "difference", describe_difference(report, index));
	runs = json_add(object, "runs", json_object_new_array());
	for (size_t i = 0; i < series->nr_runs; i++)
		json_append(runs, describe_run(report, &series->runs[i]));
	return object;
}

static void print_summary(const struct report *report)
{
	static const char *const modes[NR_MODES] = {
		"command", "pid", "cgroup", "group", "all", "workload"
	};
	struct json_object *object = json_document("summary"), *array;

	if (report->options->whole)
		json_add(object, "scope", json_text(WITH_SHARES));
	json_add(object, "mode", json_text(modes[report->options->mode]));
	json_add(object, "flags", json_flags(report_flags(report)));
	array = json_add(object, "notes", json_object_new_array());
	for (size_t i = 0; i < report->nr_notes; i++)
		json_append(array, json_object_new_string(report->notes[i]));
	if (report->options->nr_compared)
		json_add(object, "difference", describe_difference(report, 1));
	array = json_add(object, "results", json_object_new_array());
	for (size_t i = 0; i < report->nr_series; i++)
		json_append(array, describe_series(report, i));
	json_print(report->stream, object, report->options->interval_ns);
}

const struct writer json_writer = { NULL, print_interval, print_summary };
