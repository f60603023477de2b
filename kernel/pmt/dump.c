// SPDX-License-Identifier: GPL-2.0-only
/*
 * A function as text, from which an emulator can play it back: each word that the
 * parser reads, and the per-RMID regions that it finds, known to us or not. Nothing
 * else is read, so the text has no serial number and no other feature's data.
 */
#include <linux/io.h>
#include <linux/ktime.h>
#include <linux/sched.h>

#include "pmt/dump.h"

#define TIMED_READS 256

struct recorder {
	struct aet_function tables;
	struct aet_function *real;
	void __iomem *const *bars;
	struct seq_file *seq;
};

static struct recorder *to_recorder(struct aet_function *tables)
{
	return container_of(tables, struct recorder, tables);
}

static u32 record_config(struct aet_function *tables, u32 offset)
{
	struct recorder *recorder = to_recorder(tables);
	u32 word = recorder->real->read_config(recorder->real, offset);

	seq_printf(recorder->seq, "config %x %x\n", offset, word);
	return word;
}

static u32 record_bar(struct aet_function *tables, unsigned int bar, u64 offset)
{
	struct recorder *recorder = to_recorder(tables);
	u32 word = recorder->real->read_bar(recorder->real, bar, offset);

	seq_printf(recorder->seq, "table %x %llx %x\n", bar, offset, word);
	return word;
}

/* The least of several batches, which leaves out interrupts. */
static u64 time_a_read(const u64 __iomem *words, u32 count)
{
	u64 least = U64_MAX;

	for (int batch = 0; batch < 8; batch++) {
		u64 start = ktime_get_ns();

		for (u32 i = 0; i < TIMED_READS; i++)
			readq(words + i % count);
		least = min(least, ktime_get_ns() - start);
		cond_resched();
	}
	return least / TIMED_READS;
}

/* Equal words in a row take one line. */
static int record_region(struct aet_function *tables, struct aet_region_info *info,
			 unsigned int bar, u64 offset)
{
	struct recorder *recorder = to_recorder(tables);
	u32 count = info->size / sizeof(u64), first = 0;
	const u64 __iomem *words;
	u64 word, next;

	if (info->fault[0] || info->kind == AET_UNLISTED || !count)
		return 0;
	words = recorder->bars[bar] + offset;
	seq_printf(recorder->seq, "# region %u, GUID 0x%08x: a read takes %llu ns\n", info->index,
		   info->guid, time_a_read(words, count));
	word = readq(words);
	for (u32 i = 1; i <= count; i++) {
		next = i < count ? readq(words + i) : ~word;
		if (next == word)
			continue;
		seq_printf(recorder->seq, "words %x %llx %llx %x\n", bar,
			   offset + first * sizeof(u64), word, i - first);
		first = i;
		word = next;
		cond_resched();
	}
	return 0;
}

static void record_fault(struct aet_function *tables, const char *reason)
{
	seq_printf(to_recorder(tables)->seq, "# refused: %s\n", reason);
}

static void pass_over(struct aet_function *tables, u32 feature)
{
}

/* @bars are the mappings of those that @function gives a size. */
int aet_dump_function(struct seq_file *seq, struct aet_function *function,
		      void __iomem *const *bars)
{
	struct recorder recorder = {
		.tables = {
			.read_config = record_config,
			.read_bar = record_bar,
			.found = record_region,
			.complain = record_fault,
			.pass_over = pass_over,
		},
		.real = function,
		.bars = bars,
		.seq = seq,
	};

	for (unsigned int bar = 0; bar < AET_BARS; bar++) {
		recorder.tables.bar_size[bar] = function->bar_size[bar];
		if (function->bar_size[bar])
			seq_printf(seq, "bar %x %llx\n", bar, function->bar_size[bar]);
	}
	return aet_tables_parse(&recorder.tables);
}
