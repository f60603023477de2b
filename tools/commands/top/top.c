// SPDX-License-Identifier: GPL-2.0-only
/* aet top: who is drawing power now. It only reads. */
#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "board.h"
#include "cli/command.h"
#include "lib/table/csv.h"

#define MIN_DELAY	0.1
#define MAX_DELAY	3600.0
/* The screen does not stay empty for a whole delay. */
#define FIRST_DELAY_NS	(250 * NSEC_PER_MSEC)

static const char help[] =
	"Usage: aet top [OPTION]...\n"
	"Show the core power of each resctrl group.\n"
	"\n"
	"  -d, --delay SECONDS   between updates (default 1)\n"
	"  -n, --iterations N    stop after N updates\n"
	"  -b, --batch           print every row, as is done without a terminal\n"
	"  -s, --sort KEY        power (default), energy or name\n"
	"      --per-socket      a column for each package\n"
	"  -w, --whole           shares of the rest of the package and of DRAM too, as the\n"
	"                        screen has wherever RAPL can be read\n"
	"  -t, --tree            the workloads of each kind together\n"
	"  -f, --filter PATTERN  only those whose NAME or KIND:NAME matches\n"
	"  -j, --json            a line of JSON for each update\n"
	"  -x, --field-separator SEP\n"
	"                        CSV: time, seconds, group, watts, joules, flags\n"
	"      --header          start CSV with the names of its fields\n"
	"  -h, --help\n"
	"\n"
	"Keys: q quit, s sort, r reverse, p packages, t tree; arrows and page keys scroll.\n";

struct pace {
	__u64 delay_ns;
	__u64 iterations;	/* 0 for no limit */
	struct batch batch;	/* with no writer for the screen */
};

static __u64 parse_delay(const char *text)
{
	char *end;
	double seconds = strtod(text, &end);

	if (*end || !(seconds >= MIN_DELAY && seconds <= MAX_DELAY))
		die("-d takes from %g to %g seconds, not '%s'", MIN_DELAY, MAX_DELAY, text);
	return llround(seconds * NSEC_PER_SEC);
}

static enum sort_key parse_sort_key(const char *text)
{
	for (int key = 0; key < NR_SORT_KEYS; key++) {
		if (!strcasecmp(text, sort_key_names[key]))
			return key;
	}
	die("cannot sort by '%s'; choose power, energy or name", text);
}

static struct pace parse_options(struct board *board, int argc, char **argv)
{
	static const struct option options[] = {
		{ "delay", required_argument, NULL, 'd' },
		{ "iterations", required_argument, NULL, 'n' },
		{ "batch", no_argument, NULL, 'b' },
		{ "sort", required_argument, NULL, 's' },
		{ "per-socket", no_argument, NULL, 'P' },
		{ "whole", no_argument, NULL, 'w' },
		{ "tree", no_argument, NULL, 't' },
		{ "filter", required_argument, NULL, 'f' },
		{ "json", no_argument, NULL, 'j' },
		{ "field-separator", required_argument, NULL, 'x' },
		{ "header", no_argument, NULL, 'H' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	struct pace pace = { .delay_ns = NSEC_PER_SEC };
	bool plain = false, json = false;
	int option;

	while ((option = next_option(argc, argv, "d:n:bs:jx:wtf:", options, help)) != -1) {
		if (option == 'd')
			pace.delay_ns = parse_delay(optarg);
		if (option == 'n')
			pace.iterations = option_number("-n", optarg, 1, INT_MAX);
		if (option == 's')
			board->sort_key = parse_sort_key(optarg);
		if (option == 'x')
			pace.batch.separator = option_separator(optarg);
		if (option == 'f')
			board->filter = optarg;
		board->whole |= option == 'w';
		board->tree |= option == 't';
		plain |= option == 'b';
		json |= option == 'j';
		pace.batch.header |= option == 'H';
		board->per_package |= option == 'P';
	}
	refuse_operands(argc, argv);
	if (json && pace.batch.separator)
		die("-j and -x are different formats; choose one");
	if (pace.batch.header && !pace.batch.separator)
		die("--header is for CSV; add -x,");
	if (json || pace.batch.separator)
		pace.batch.write = json ? batch_write_json : batch_write_csv;
	else if (plain || !screen_is_usable())
		pace.batch.write = batch_write_text;
	return pace;
}

static void sample(struct board *board)
{
	struct aet_snapshot *snapshot;

	if (snapshot_read_energy(board->aet, &snapshot)) {
		screen_close();
		must(-1);
	}
	if (!board->last)
		must(aet_topology_read(snapshot, &board->topology));
	board_update(board, snapshot);
	if (board->whole)
		board_add_shares(board);
}

static void run_batch(struct board *board, struct pace pace)
{
	for (; !pace.iterations || pace.batch.frames < pace.iterations; pace.batch.frames++) {
		sleep_ns(pace.delay_ns);
		sample(board);
		pace.batch.write(board, &pace.batch);
		if (fflush(stdout))
			return;
	}
}

static void run_screen(struct board *board, struct pace pace)
{
	__u64 done = 0;

	screen_open();
	sleep_ns(pace.delay_ns < FIRST_DELAY_NS ? pace.delay_ns : FIRST_DELAY_NS);
	do
		sample(board);
	while (screen_run(board, clock_ns(CLOCK_MONOTONIC) + pace.delay_ns) &&
	       ++done != pace.iterations);
	screen_close();
}

int command_main(int argc, char **argv)
{
	struct board board __free(board) = {};
	struct pace pace = parse_options(&board, argc, argv);

	board.aet = open_context();
	if (!pace.batch.write) {
		zones_read(&board.mark);
		board.whole |= board.mark.nr_counters > 0;
	}
	sample(&board);
	if (aet_snapshot_find_event(board.last, AET_ENERGY_EVENT) < 0)
		die("this machine counts no " AET_ENERGY_EVENT "; see 'aet list events'");
	(pace.batch.write ? run_batch : run_screen)(&board, pace);
	return 0;
}
