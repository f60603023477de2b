// SPDX-License-Identifier: GPL-2.0-only
/* aet top: who is drawing power now. It only reads. */
#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "lib/energy/zones.h"
#include "lib/workload/locks.h"
#include "batch.h"
#include "cli/command.h"
#include "cli/style.h"
#include "screen.h"

#define MIN_DELAY	0.1
#define MAX_DELAY	3600.0
/* The screen does not stay empty for a whole delay. */
#define FIRST_DELAY_NS	(250 * NSEC_PER_MSEC)

static const char help[] =
	"Usage: aet top [OPTION]...\n"
	"Show the core power of each workload and group.\n"
	"\n"
	"  -d, --delay SECONDS     between updates (default 1)\n"
	"  -n, --iterations N      stop after N updates\n"
	"  -b, --batch             print every row, as is done without a terminal\n"
	"  -s, --sort KEY          power (default), energy or name\n"
	"      --per-socket        a column for each package\n"
	"  -w, --whole             shares of the rest of the package and of DRAM too, as the\n"
	"                          screen has wherever RAPL can be read\n"
	"  -t, --tree              the workloads of each kind together\n"
	"  -f, --filter PATTERN    only those whose NAME or KIND:NAME matches\n"
	STYLE_HELP
	"  -h, --help\n"
	"\n"
	"JSON has a line for each update. -x starts with no names, unless --header is given.\n"
	"Keys: q quit, s sort, r reverse, p packages, t tree; arrows and page keys scroll.\n";

struct pace {
	__u64 delay_ns;
	__u64 iterations;	/* 0 for no limit */
	struct table_style style;
	bool batch;
};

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
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	struct pace pace = { .delay_ns = NSEC_PER_SEC, .style.one_line = true };
	bool header = false;
	int option;

	while ((option = style_next_option(&pace.style, argc, argv, "d:n:bs:wtf:", options,
					   help)) != -1) {
		if (option == 'd')
			pace.delay_ns = NSEC_PER_SEC *
					option_real("-d", optarg, MIN_DELAY, MAX_DELAY);
		if (option == 'n')
			pace.iterations = option_number("-n", optarg, 1, INT_MAX);
		if (option == 's')
			board->sort_key = parse_sort_key(optarg);
		if (option == 'f')
			board->filter = optarg;
		board->whole |= option == 'w';
		board->tree |= option == 't';
		pace.batch |= option == 'b';
		header |= option == OPT_HEADER || option == OPT_CSV;
		board->per_package |= option == 'P';
	}
	refuse_operands(argc, argv);
	pace.style.no_header |= pace.style.format == TABLE_CSV && !header;
	pace.batch = pace.batch || pace.style.format != TABLE_TEXT || pace.style.columns ||
		     !screen_is_usable();
	return pace;
}

static void sample(struct board *board)
{
	struct step step __free(step) = {};
	bool by_workload = follow_is_running();
	struct accounts accounts;

	if (accounts_read(board->aet, by_workload, &accounts)) {
		screen_close();
		die("%s", accounts_error());
	}
	/* Counts by group and by workload do not compare. */
	if (by_workload != board->by_workload)
		*board->mark.epoch = '\0';
	board->by_workload = by_workload;
	if (!board->last.snapshot)
		must(aet_topology_read(accounts.snapshot, &board->topology));
	step = step_take(board->aet, &board->mark, &accounts, board->whole);
	board_update(board, &step, &accounts);
}

static void run_batch(struct board *board, struct pace pace)
{
	for (__u64 done = 0; !pace.iterations || done < pace.iterations; done++) {
		sleep_ns(pace.delay_ns);
		sample(board);
		batch_write(board, pace.style, !done);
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
	if (!pace.batch) {
		zones_read(&board.mark);
		board.whole |= board.mark.nr_counters > 0;
	}
	sample(&board);
	if (board.last.event < 0)
		die("this machine counts no " AET_ENERGY_EVENT "; see 'aet list events'");
	(pace.batch ? run_batch : run_screen)(&board, pace);
	return 0;
}
