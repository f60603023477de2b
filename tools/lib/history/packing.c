// SPDX-License-Identifier: GPL-2.0-only
/*
 * Microjoules are as good as random but for their magnitude. So a number is stored as its length
 * in bits, which is seldom far from that of the number above it, and then the bits themselves.
 * Bits and bytes go from the least significant, as x86 has them.
 */
#include <zlib.h>

#include "packing.h"

#define CRC_SIZE	sizeof(__u32)
/* The longest code of a length has 15 bits, and the longest number 63 more. */
#define MAX_CODE_SIZE	10
#define MAX_ZEROS	7
/* As many bits as one load gives wherever they start. */
#define WORD_BITS	56

struct bits {
	__u8 *bytes;	/* with room to read or write a whole code past their end */
	size_t at;
};

static int length_of(__u64 value)
{
	return value ? 64 - __builtin_clzll(value) : 0;
}

static __u64 load(const struct bits *bits)
{
	__u64 word;

	memcpy(&word, bits->bytes + bits->at / 8, sizeof(word));
	return word;
}

static inline void put(struct bits *bits, __u64 value, int count)
{
	int some = MIN(count, WORD_BITS);
	__u64 word = load(bits) | (value & ((1ULL << some) - 1)) << bits->at % 8;

	memcpy(bits->bytes + bits->at / 8, &word, sizeof(word));
	bits->at += some;
	if (some < count)
		put(bits, value >> some, count - some);
}

/* At most WORD_BITS. */
static inline __u64 get(struct bits *bits, int count)
{
	__u64 value = load(bits) >> bits->at % 8 & ((1ULL << count) - 1);

	bits->at += count;
	return value;
}

/* @length is that of the number above, and becomes this one's. */
static inline void put_number(struct bits *bits, __u64 value, int *length)
{
	__u64 change = zigzag(length_of(value) - *length) + 1;
	int zeros = length_of(change) - 1;

	*length = length_of(value);
	/* Most numbers are zeros below zeros. */
	if (!value && !zeros) {
		bits->bytes[bits->at / 8] |= 1 << bits->at % 8;
		bits->at++;
		return;
	}
	put(bits, (change << 1 | 1) << zeros, 2 * zeros + 1);
	put(bits, value, MAX(*length - 1, 0));
}

static inline bool get_number(struct bits *bits, __u64 *value, int *length)
{
	__u64 word = load(bits) >> bits->at % 8;
	int zeros = __builtin_ctzll(word | 1 << (MAX_ZEROS + 1));

	/* No test for whether the length has changed, as no CPU could foresee its outcome. */
	*length += unzigzag((1 << zeros) - 1 + (word >> (zeros + 1) & ((1 << zeros) - 1)));
	bits->at += 2 * zeros + 1;
	*value = 0;
	if (*length <= 0 || *length > 64)
		return !*length;
	*value = 1ULL << (*length - 1) | get(bits, MIN(*length - 1, WORD_BITS));
	if (*length - 1 > WORD_BITS)
		*value |= get(bits, *length - 1 - WORD_BITS) << WORD_BITS;
	return true;
}

void *pack(const __u64 *table, size_t lines, size_t columns, size_t *size)
{
	struct bits bits = { .bytes = xcalloc(lines * columns + 3, MAX_CODE_SIZE) };
	int lengths[MAX_PACKED_COLUMNS] = {};
	__u32 crc;

	put_number(&bits, lines, &(int){ 0 });
	for (size_t line = 0; line < lines; line++) {
		for (size_t i = 0; i < columns; i++)
			put_number(&bits, *table++, &lengths[i]);
	}
	*size = howmany(bits.at, 8) + CRC_SIZE;
	crc = crc32(0, bits.bytes, *size - CRC_SIZE);
	memcpy(bits.bytes + *size - CRC_SIZE, &crc, CRC_SIZE);
	return bits.bytes;
}

static bool get_table(struct bits bits, size_t end, __u64 *table, size_t lines, size_t columns)
{
	int lengths[MAX_PACKED_COLUMNS] = {};

	while (lines--) {
		for (size_t i = 0; i < columns; i++) {
			if (!get_number(&bits, table++, &lengths[i]) || bits.at > end)
				return false;
		}
	}
	return true;
}

__u64 *unpack(const void *data, size_t size, size_t columns, size_t *lines)
{
	__u8 *bytes __free(malloc) = xcalloc(size + 2 * MAX_CODE_SIZE, 1);
	struct bits bits = { .bytes = bytes };
	__u64 count, *table;
	__u32 crc;

	if (size <= CRC_SIZE)
		return NULL;
	memcpy(bytes, data, size);
	size -= CRC_SIZE;
	memcpy(&crc, bytes + size, CRC_SIZE);
	if (crc != crc32(0, bytes, size) || !get_number(&bits, &count, &(int){ 0 }) ||
	    count > size * 8 / columns)
		return NULL;
	*lines = count;
	table = xcalloc(count * columns + 1, sizeof(*table));
	if (get_table(bits, size * 8, table, count, columns))
		return table;
	free(table);
	return NULL;
}
