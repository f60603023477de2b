// SPDX-License-Identifier: GPL-2.0-only
/*
 * Any tables give only reads, and regions, that lie within a BAR. An input is the
 * sizes of two BARs, then some configuration space, then what each BAR starts with.
 */
#include "pmt/tables.h"

#define SIZES_BYTES	8
#define CONFIG_BYTES	64
#define BAR_START	(SIZES_BYTES + CONFIG_BYTES)

static const u8 *input;
static size_t input_size;

static u32 word_at(u64 offset)
{
	u32 word = 0;

	if (offset + 4 <= input_size)
		memcpy(&word, input + offset, 4);
	return word;
}

static u32 read_config(struct aet_function *function, u32 offset)
{
	assert(offset >= 0x100 && offset < 0x1000 && offset % 4 == 0);
	return word_at(SIZES_BYTES + offset % CONFIG_BYTES);
}

static u32 read_bar(struct aet_function *function, unsigned int bar, u64 offset)
{
	assert(bar < AET_BARS && offset + 4 <= function->bar_size[bar] && offset % 4 == 0);
	return word_at(BAR_START + offset);
}

static int found(struct aet_function *function, struct aet_region_info *info, unsigned int bar,
		 u64 offset)
{
	assert(info->index < AET_MAX_ENTRIES + AET_KINDS * AET_MAX_FEATURE_GUIDS);
	assert(info->kind <= AET_UNLISTED && memchr(info->fault, 0, sizeof(info->fault)));
	if (!info->fault[0]) {
		assert(bar < AET_BARS && offset + info->size <= function->bar_size[bar]);
		assert(offset % 8 == 0 && info->package >= 0);
	}
	return 0;
}

static void complain(struct aet_function *function, const char *reason)
{
	assert(*reason);
}

static void pass_over(struct aet_function *function, u32 feature)
{
	assert(feature != 0x3 && feature != 0xb);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct aet_function function = {
		.read_config = read_config,
		.read_bar = read_bar,
		.found = found,
		.complain = complain,
		.pass_over = pass_over,
	};

	input = data;
	input_size = size;
	function.bar_size[0] = word_at(0);
	function.bar_size[5] = word_at(4);
	assert(!aet_tables_parse(&function));
	return 0;
}
