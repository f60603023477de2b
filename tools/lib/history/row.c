// SPDX-License-Identifier: GPL-2.0-only
#include "packing.h"
#include "row.h"

/* The first and the sixth are differences from the line above, which are mostly 0. */
enum { SKIPPED, CORE, CORE_ESTIMATED, PACKAGE, DRAM, EXISTED, FLAGS, NR_COLUMNS };

void row_add(struct history_row *row, struct usage usage)
{
	*(struct usage *)append(&row->usages, &row->nr_usages, sizeof(usage)) = usage;
}

static int compare_usages(const void *left, const void *right)
{
	const struct usage *a = left, *b = right;

	return COMPARE(a->workload, b->workload);
}

static void usage_add(struct usage *sum, const struct usage *more)
{
	energy_add(&sum->energy, more->energy);
	sum->existed_ms += more->existed_ms;
	sum->flags |= more->flags;
}

static bool is_settled(const struct history_row *row)
{
	for (size_t i = 1; i < row->nr_usages; i++) {
		if (row->usages[i - 1].workload >= row->usages[i].workload)
			return false;
	}
	return true;
}

void row_settle(struct history_row *row)
{
	struct usage *last = row->usages;

	if (is_settled(row))
		return;
	qsort(row->usages, row->nr_usages, sizeof(*row->usages), compare_usages);
	for (const struct usage *next = last + 1; next < row->usages + row->nr_usages; next++) {
		if (next->workload == last->workload)
			usage_add(last, next);
		else
			*++last = *next;
	}
	row->nr_usages = last + 1 - row->usages;
}

void row_merge(struct history_row *sum, const struct history_row *more)
{
	size_t known = sum->nr_usages, at = 0;

	sum->cpus = MAX(sum->cpus, more->cpus);
	sum->meters.platform += more->meters.platform;
	sum->meters.wall += more->meters.wall;
	/* Both have mostly the same workloads, and new ones come last, so this seldom sorts. */
	for (const struct usage *usage = more->usages; usage < more->usages + more->nr_usages;
	     usage++) {
		while (at < known && sum->usages[at].workload < usage->workload)
			at++;
		if (at < known && sum->usages[at].workload == usage->workload)
			usage_add(&sum->usages[at], usage);
		else
			row_add(sum, *usage);
	}
	if (sum->nr_usages > known)
		row_settle(sum);
}

void *row_pack(const struct history_row *row, size_t *size)
{
	__u64 *table __free(malloc) = xcalloc(row->nr_usages + 1, NR_COLUMNS * sizeof(*table));
	struct usage above = {};

	for (size_t i = 0; i < row->nr_usages; above = row->usages[i++]) {
		const struct usage *usage = &row->usages[i];
		__u64 *line = table + i * NR_COLUMNS;

		line[SKIPPED] = usage->workload - above.workload - 1;
		line[CORE] = usage->energy.core;
		line[CORE_ESTIMATED] = usage->energy.core_estimated;
		line[PACKAGE] = usage->energy.package;
		line[DRAM] = usage->energy.dram;
		line[EXISTED] = zigzag(usage->existed_ms - above.existed_ms);
		line[FLAGS] = usage->flags;
	}
	return pack(table, row->nr_usages, NR_COLUMNS, size);
}

bool row_unpack(struct history_row *row, const void *data, size_t size)
{
	size_t lines = 0;

	__u64 *table __free(malloc) = unpack(data, size, NR_COLUMNS, &lines);
	struct usage usage = {};

	free_row(row);
	if (!table)
		return false;
	row->usages = array_new(lines, sizeof(usage));
	row->nr_usages = lines;
	for (size_t i = 0; i < lines; i++) {
		const __u64 *line = table + i * NR_COLUMNS;

		usage.workload += line[SKIPPED] + 1;
		usage.energy = (struct energy){
			line[CORE], line[PACKAGE], line[DRAM], line[CORE_ESTIMATED]
		};
		usage.existed_ms += unzigzag(line[EXISTED]);
		usage.flags = line[FLAGS];
		row->usages[i] = usage;
	}
	return true;
}

void free_row(struct history_row *row)
{
	free(row->usages);
	row->usages = NULL;
	row->nr_usages = 0;
}
