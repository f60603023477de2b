// SPDX-License-Identifier: GPL-2.0-only
/* The history's packed tables: what goes in comes out, and damage does no harm. */
#include <zlib.h>

#include "lib/history/packing.h"
#include "unit.h"

#define ROUNDS	2000
#define COLUMNS	3
#define LINES	20

static size_t fill(__u64 *table)
{
	size_t lines = lrand48() % (LINES + 1);

	for (size_t i = 0; i < lines * COLUMNS; i++)
		table[i] = ((__u64)mrand48() << 32 ^ lrand48()) >> lrand48() % 64;
	return lines;
}

static void any_table_comes_back(void **state)
{
	for (int round = 0; round < ROUNDS; round++) {
		__u64 table[LINES * COLUMNS];
		size_t lines = fill(table), size, found;

		void *data __free(malloc) = pack(table, lines, COLUMNS, &size);
		__u64 *back __free(malloc) = unpack(data, size, COLUMNS, &found);

		assert_non_null(back);
		assert_int_equal(found, lines);
		assert_memory_equal(back, table, lines * COLUMNS * sizeof(*table));
	}
}

static void damage_is_refused_and_does_no_harm_behind_a_right_checksum(void **state)
{
	for (int round = 0; round < ROUNDS; round++) {
		__u64 table[LINES * COLUMNS];
		size_t lines = fill(table), size;
		__u32 crc;

		__u8 *data __free(malloc) = pack(table, lines, COLUMNS, &size);

		data[lrand48() % size] ^= 1 + lrand48() % 255;
		assert_null(unpack(data, size, COLUMNS, &lines));
		size = lrand48() % (size - sizeof(crc) + 1);
		crc = crc32(0, data, size);
		memcpy(data + size, &crc, sizeof(crc));
		free(unpack(data, size + sizeof(crc), COLUMNS, &lines));
	}
}

UNIT_TESTS(cmocka_unit_test(any_table_comes_back),
	   cmocka_unit_test(damage_is_refused_and_does_no_harm_behind_a_right_checksum));
