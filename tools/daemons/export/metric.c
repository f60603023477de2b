// SPDX-License-Identifier: GPL-2.0-only
/* An event as a counter, with the name and the unit that Prometheus's conventions give it. */
#include "lib/base/prometheus.h"
#include "metric.h"

#define MAX_NUMBER 48

static const char *base_unit(const char *unit, const char **exponent)
{
	static const char *const prefixes[][2] = {
		{ "pico", "e-12" }, { "nano", "e-9" }, { "micro", "e-6" }, { "milli", "e-3" },
		{ "kilo", "e3" },
	};
	static const char *const bases[] = { "joules", "farads", "coulombs", "seconds", "bytes" };

	for (size_t p = 0; p < ARRAY_SIZE(prefixes); p++) {
		size_t length = strlen(prefixes[p][0]);

		*exponent = prefixes[p][1];
		for (size_t b = 0; b < ARRAY_SIZE(bases); b++) {
			if (!strncmp(unit, prefixes[p][0], length) &&
			    !strcmp(unit + length, bases[b]))
				return bases[b];
		}
	}
	*exponent = "";
	return unit;
}

struct metric *metrics_of_events(const struct aet_snapshot *snapshot, const char *prefix)
{
	struct metric *metrics = xcalloc(snapshot->nr_events, sizeof(*metrics));

	for (size_t i = 0; i < snapshot->nr_events; i++) {
		const struct aet_event *event = &snapshot->events[i];
		struct metric *metric = &metrics[i];
		const char *unit = base_unit(event->unit, &metric->exponent);
		bool implied = strstr(event->name, unit) || !strcmp(unit, "count");

		snprintf(metric->name, sizeof(metric->name), "%s%s%s%s_total", prefix, event->name,
			 implied ? "" : "_", implied ? "" : unit);
		/* "a" in cycles and "a_cycles" must differ. No event begins with a digit. */
		for (size_t earlier = 0; earlier < i; earlier++) {
			if (!strcmp(metrics[earlier].name, metric->name))
				snprintf(metric->name, sizeof(metric->name), "%s%zu_%s_total",
					 prefix, i, event->name);
		}
		metric->event = event;
		for (metric->scale = 1; metric->scale < BIT(event->fraction_bits);
		     metric->scale *= 10)
			metric->decimals++;
	}
	return metrics;
}

void metric_declare(FILE *out, const struct metric *metric)
{
	char description[DESCRIPTION_SIZE];

	aet_event_describe(metric->event->name, description, sizeof(description));
	prometheus_declare(out, metric->name, "counter",
			   *description ? description : "An event that has no description");
}

static char *prepend_number(char *start, __u64 value, int least_digits)
{
	do {
		*--start = '0' + value % 10;
		value /= 10;
	} while (--least_digits > 0 || value);
	return start;
}

/* The decimals are finer than a count, so rounding never carries into the whole part. */
void metric_write_count(FILE *out, const struct metric *metric, const char *labels, __u64 count)
{
	unsigned int bits = metric->event->fraction_bits;
	char text[MAX_NUMBER + sizeof("e-12\n")], *start = text + MAX_NUMBER;

	strcpy(stpcpy(start, metric->exponent), "\n");
	if (bits) {
		__u64 fraction = (count & (BIT(bits) - 1)) * metric->scale;

		start = prepend_number(start, (fraction + BIT(bits - 1)) >> bits, metric->decimals);
		*--start = '.';
	}
	start = prepend_number(start, count >> bits, 1);
	*--start = ' ';
	fputs_unlocked(metric->name, out);
	fputs_unlocked(labels, out);
	fputs_unlocked(start, out);
}

void metric_write_millionths(FILE *out, const char *name, const char *labels, __u64 millionths)
{
	char text[MAX_NUMBER + 1], *start = text + MAX_NUMBER;

	*start = '\0';
	*--start = '\n';
	start = prepend_number(start, millionths % 1000000, 6);
	*--start = '.';
	start = prepend_number(start, millionths / 1000000, 1);
	*--start = ' ';
	fputs_unlocked(name, out);
	fputs_unlocked(labels, out);
	fputs_unlocked(start, out);
}
