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

void row_settle(struct history_row *row)
{
	struct usage *last = row->usages;

	if (!row->nr_usages)
		return;
	qsort(row->usages, row->nr_usages, sizeof(*row->usages), compare_usages);
	for (const struct usage *next = last + 1; next < row->usages + row->nr_usages; next++) {
		if (next->workload != last->workload) {
			*++last = *next;
			continue;
		}
		energy_add(&last->energy, next->energy);
		last->existed_ms += next->existed_ms;
		last->flags |= next->flags;
	}
	row->nr_usages = last + 1 - row->usages;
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
	for (size_t i = 0; table && i < lines; i++) {
		const __u64 *line = table + i * NR_COLUMNS;

		usage.workload += line[SKIPPED] + 1;
		usage.energy = (struct energy){
			line[CORE], line[PACKAGE], line[DRAM], line[CORE_ESTIMATED]
		};
		usage.existed_ms += unzigzag(line[EXISTED]);
		usage.flags = line[FLAGS];
		row_add(row, usage);
	}
	return table;
}

void free_row(struct history_row *row)
{
	free(row->usages);
	row->usages = NULL;
	row->nr_usages = 0;
}
