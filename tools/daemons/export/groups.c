// SPDX-License-Identifier: GPL-2.0-only
/*
 * The groups' series.
 *
 * Prometheus takes any fall in a counter for a reset, and bills the whole of it again.
 * A path alone would fall: when a name is used again, when a group is renamed onto it,
 * and in a new epoch. So a series is one row of the snapshot, and its "id" label says
 * which. That needs no memory, so it also holds when the exporter restarts.
 *
 * A machine has ten thousand samples, which is why they are not made with printf().
 */
#include <string.h>
#include <sys/param.h>

#include "export.h"

#define NAME_SIZE	(2 * AET_WORD_SIZE + 32)
#define MAX_DIGITS	20
#define VALUE_SIZE	(2 * MAX_DIGITS + 8)
#define BATCH_SIZE	(32 << 10)
#define CREATED		"aet_group_created_timestamp_seconds"

/* The metric of one event. */
struct family {
	char name[NAME_SIZE];
	const char *exponent;	/* from the event's unit to the base unit */
	unsigned int fraction_bits, decimals;
	__u64 scale;		/* 10 to the power of decimals */
};

/* What the samples of one group on one package have in common. */
struct series {
	const struct aet_group *group;
	int package;
	char *labels;		/* with the opening brace but not the closing one */
	size_t length;
	size_t group_length;	/* of the labels before the package's */
};

struct page {
	FILE *out;
	const struct aet_snapshot *snapshot;
	struct series *series;
	size_t nr_series, longest_labels;
	char *batch;		/* with room for a line past BATCH_SIZE */
	struct family families[AET_MAX_EVENTS];
};

char *metrics_quote(const char *text, const char *special)
{
	char *quoted = xcalloc(2 * strlen(text) + 1, 1), *end = quoted;

	for (;;) {
		size_t plain = strcspn(text, special);

		end = mempcpy(end, text, plain);
		text += plain;
		if (!*text)
			return quoted;
		*end++ = '\\';
		*end++ = *text++;
	}
}

void metrics_declare(FILE *out, const char *name, const char *type, const char *help)
{
	char *quoted __free(malloc) = metrics_quote(help, "\\");

	fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, quoted, name, type);
}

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

static void describe_family(struct page *page, size_t index)
{
	const struct aet_event *event = &page->snapshot->events[index];
	struct family *family = &page->families[index];
	const char *unit = base_unit(event->unit, &family->exponent);
	bool implied = strstr(event->name, unit) || !strcmp(unit, "count");

	snprintf(family->name, NAME_SIZE, "aet_%s%s%s_total", event->name, implied ? "" : "_",
		 implied ? "" : unit);
	/* "a" in cycles and "a_cycles" must not share a name. No event begins with a digit. */
	for (size_t i = 0; i < index; i++) {
		if (!strcmp(page->families[i].name, family->name))
			snprintf(family->name, NAME_SIZE, "aet_%zu_%s_total", index, event->name);
	}
	family->fraction_bits = event->fraction_bits;
	for (family->scale = 1; family->scale < BIT(event->fraction_bits); family->scale *= 10)
		family->decimals++;
}

/* @out needs room for MAX_DIGITS, as a copy of a fixed size is the cheapest. */
static char *put_number(char *out, __u64 value, int least_digits)
{
	static const char pairs[][4] = {
		"00", "01", "02", "03", "04", "05", "06", "07", "08", "09",
		"10", "11", "12", "13", "14", "15", "16", "17", "18", "19",
		"20", "21", "22", "23", "24", "25", "26", "27", "28", "29",
		"30", "31", "32", "33", "34", "35", "36", "37", "38", "39",
		"40", "41", "42", "43", "44", "45", "46", "47", "48", "49",
		"50", "51", "52", "53", "54", "55", "56", "57", "58", "59",
		"60", "61", "62", "63", "64", "65", "66", "67", "68", "69",
		"70", "71", "72", "73", "74", "75", "76", "77", "78", "79",
		"80", "81", "82", "83", "84", "85", "86", "87", "88", "89",
		"90", "91", "92", "93", "94", "95", "96", "97", "98", "99",
	};
	char text[2 * MAX_DIGITS], *end = text + MAX_DIGITS, *start = end;

	memset(text, '0', sizeof(text));
	for (; value >= 10; value /= 100)
		start = memcpy(start - 2, pairs[value % 100], 2);
	if (value)
		*--start = '0' + value;
	start = MIN(start, end - least_digits);
	memcpy(out, start, MAX_DIGITS);
	return out + (end - start);
}

/* The decimals are finer than a count, so rounding never carries into the whole part. */
static char *put_value(char *out, const struct family *family, __u64 count)
{
	unsigned int bits = family->fraction_bits;

	out = put_number(out, count >> bits, 1);
	if (bits) {
		__u64 fraction = (count & (BIT(bits) - 1)) * family->scale;

		*out++ = '.';
		out = put_number(out, (fraction + BIT(bits - 1)) >> bits, family->decimals);
	}
	return *family->exponent ? stpcpy(out, family->exponent) : out;
}

static char *write_batch(const struct page *page, const char *end)
{
	fwrite(page->batch, 1, end - page->batch, page->out);
	return page->batch;
}

static char *end_line(const struct page *page, char *end)
{
	*end++ = '\n';
	return end - page->batch < BATCH_SIZE ? end : write_batch(page, end);
}

static void write_event(struct page *page, size_t index)
{
	const struct family *family = &page->families[index];
	char description[DESCRIPTION_SIZE], *end = page->batch;
	size_t name_length = strlen(family->name);

	aet_event_describe(page->snapshot->events[index].name, description, sizeof(description));
	metrics_declare(page->out, family->name, "counter",
			*description ? description : "An event that has no description");
	for (size_t i = 0; i < page->nr_series; i++) {
		const struct series *series = &page->series[i];
		struct aet_count count = aet_group_count(series->group, series->package, index);

		if (!count.known)
			continue;
		end = (char *)memcpy(end, family->name, NAME_SIZE) + name_length;
		end = mempcpy(end, series->labels, series->length);
		end = end_line(page, put_value(stpcpy(end, "} "), family, count.value));
	}
	write_batch(page, end);
}

/*
 * After a walk, the own count of a group that has monitor groups is a difference of
 * readings taken at different times. It falls often, so it cannot be a counter.
 */
static bool can_count(const struct aet_snapshot *snapshot, const struct aet_group *group)
{
	if (snapshot->totals)
		return true;
	/* Nor can a temporary group: it would add series without end, and then vanish. */
	if (group->kind != AET_GROUP_CONTROL)
		return !aet_path_is_temporary(group->path);
	for (size_t i = 0; i < snapshot->nr_groups; i++) {
		if (aet_snapshot_group(snapshot, i)->parent == group->id)
			return false;
	}
	return true;
}

static const char *label_of(const struct aet_group *group)
{
	return group->id == AET_REMOVED_ID ? "(removed)" : group->path;
}

static void write_created(const struct page *page)
{
	char *end = page->batch;

	metrics_declare(page->out, CREATED, "gauge", "When the group's counts were zero");
	for (size_t i = 0; i < page->nr_series; i += page->snapshot->nr_packages) {
		const struct series *series = &page->series[i];
		__u64 created = series->group->created;

		if (!created)
			continue;
		end = mempcpy(stpcpy(end, CREATED), series->labels, series->group_length);
		end = put_number(stpcpy(end, "} "), created / NSEC_PER_SEC, 1);
		end = put_number(stpcpy(end, "."), created / NSEC_PER_MSEC % 1000, 3);
		end = end_line(page, end);
	}
	write_batch(page, end);
}

static void add_group(struct page *page, const struct aet_group *group, const char *epoch)
{
	char *path __free(malloc) = text_escape(label_of(group));
	char *name __free(malloc) = metrics_quote(path, "\\\"");
	char *labels __free(malloc) = xcalloc(strlen(name) + strlen(epoch) + 2 * VALUE_SIZE, 1);
	char *end = stpcpy(stpcpy(labels, "{group=\""), name);
	size_t group_length;

	end = stpcpy(stpcpy(stpcpy(end, "\",id=\""), epoch), "-");
	end = stpcpy(put_number(end, group->id, 1), "\"");
	group_length = end - labels;
	end = stpcpy(end, ",package=\"");
	for (size_t i = 0; i < page->snapshot->nr_packages; i++) {
		struct series *series = append(&page->series, &page->nr_series, sizeof(*series));

		series->group = group;
		series->group_length = group_length;
		series->package = page->snapshot->packages[i];
		series->length = stpcpy(put_number(end, series->package, 1), "\"") - labels;
		series->labels = xstrdup(labels);
		page->longest_labels = MAX(page->longest_labels, series->length);
	}
}

static void write_flags(const struct page *page)
{
	metrics_declare(page->out, "aet_group_flag", "gauge",
			"There while the group's counts are in doubt for this reason");
	for (size_t i = 0; i < page->nr_series; i++) {
		const struct series *series = &page->series[i];
		unsigned int flags = aet_group_count(series->group, series->package, -1).flags;

		for (unsigned int flag = 1; flag <= flags; flag <<= 1) {
			if (flags & flag)
				fprintf(page->out, "aet_group_flag%s,flag=\"%s\"} 1\n",
					series->labels, aet_flag_name(flag));
		}
	}
}

void metrics_write_groups(FILE *out, const struct aet_snapshot *snapshot,
			  const struct filter *filter)
{
	char *epoch __free(malloc) = metrics_quote(snapshot->epoch, "\\\"");
	struct page page = { .out = out, .snapshot = snapshot };

	for (size_t i = 0; i < snapshot->nr_groups; i++) {
		const struct aet_group *group = aet_snapshot_group(snapshot, i);

		if (can_count(snapshot, group) && filter_has_group(filter, label_of(group)))
			add_group(&page, group, epoch);
	}
	page.batch = xcalloc(BATCH_SIZE + NAME_SIZE + page.longest_labels + VALUE_SIZE, 1);
	write_created(&page);
	for (size_t i = 0; i < snapshot->nr_events; i++) {
		describe_family(&page, i);
		if (filter_has_event(filter, snapshot->events[i].name))
			write_event(&page, i);
	}
	write_flags(&page);
	while (page.nr_series)
		free(page.series[--page.nr_series].labels);
	free(page.series);
	free(page.batch);
}
