// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <math.h>
#include <string.h>

#include "cli/error.h"
#include "cli/options.h"
#include "lib/table/csv.h"
#include "options.h"

#define MAX_RUNS	10000
#define COMPARE_RUNS	10
#define MIN_INTERVAL_MS	10
#define MAX_INTERVAL_MS	86400000

static const char help[] =
	"Usage: aet stat [OPTION]... [--] COMMAND [ARGUMENT]...\n"
	"       aet stat [OPTION]... --compare 'OLD COMMAND' 'NEW COMMAND'...\n"
	"       aet stat [OPTION]... -a | -p PID | --cgroup PATH | --group NAME [-- sleep 10]\n"
	"Report the core energy that something uses, on standard error.\n"
	"\n"
	"What to measure:\n"
	"  -a, --all-cpus          the whole machine\n"
	"  -p, --pid PID,...       running processes, with their threads and descendants\n"
	"      --cgroup PATH       the tasks of a cgroup, as they come and go\n"
	"      --group NAME        a resctrl group that exists; repeat it for several\n"
	"      --workload NAME     what 'aet follow' has named so; repeat it for several\n"
	"      --steal             borrow tasks that are in another monitor group\n"
	"      --wait              also wait for what the command leaves running\n"
	"  -e, --event EVENT,...   only these events or figures; see 'aet list events'\n"
	"  -w, --whole             add its shares of the rest of the package, and of DRAM\n"
	"\n"
	"Repeating:\n"
	"  -r, --repeat N          run N times: mean, deviation and 95% interval\n"
	"      --warmup N          first run N times without counting\n"
	"      --compare           run shell commands in turn (10 times without -r)\n"
	"      --fail-above PCT    exit with 1 if one uses over PCT percent more than the first\n"
	"      --prepare COMMAND   a line for the shell, run before each run and not counted\n"
	"      --input FILE        each run reads this as its standard input\n"
	"  -i, --ignore-failure    go on when a run fails\n"
	"\n"
	"Output:\n"
	"  -I, --interval-print MS also report every MS milliseconds\n"
	"      --interval-count N  detach after N intervals\n"
	"      --per-socket        report each package\n"
	"  -x, --field-separator SEP\n"
	"                          CSV: value, unit, event, flags, ...\n"
	"      --header            start CSV with the names of its fields\n"
	"  -j, --json              JSON\n"
	"  -o, --output FILE       write the report there; - is standard output\n"
	"      --strict            exit with 125 if a figure is flagged as doubtful\n"
	"  -h, --help\n";

enum {
	OPT_CGROUP = 256, OPT_GROUP, OPT_STEAL, OPT_WARMUP, OPT_COMPARE, OPT_FAIL_ABOVE,
	OPT_INTERVAL_COUNT, OPT_PER_SOCKET, OPT_STRICT, OPT_WAIT, OPT_PREPARE, OPT_INPUT,
	OPT_HEADER, OPT_WORKLOAD
};

static const struct option long_options[] = {
	{ "pid", required_argument, NULL, 'p' },
	{ "cgroup", required_argument, NULL, OPT_CGROUP },
	{ "group", required_argument, NULL, OPT_GROUP },
	{ "workload", required_argument, NULL, OPT_WORKLOAD },
	{ "whole", no_argument, NULL, 'w' },
	{ "steal", no_argument, NULL, OPT_STEAL },
	{ "event", required_argument, NULL, 'e' },
	{ "repeat", required_argument, NULL, 'r' },
	{ "warmup", required_argument, NULL, OPT_WARMUP },
	{ "compare", no_argument, NULL, OPT_COMPARE },
	{ "fail-above", required_argument, NULL, OPT_FAIL_ABOVE },
	{ "ignore-failure", no_argument, NULL, 'i' },
	{ "interval-print", required_argument, NULL, 'I' },
	{ "interval-count", required_argument, NULL, OPT_INTERVAL_COUNT },
	{ "per-socket", no_argument, NULL, OPT_PER_SOCKET },
	{ "field-separator", required_argument, NULL, 'x' },
	{ "json", no_argument, NULL, 'j' },
	{ "output", required_argument, NULL, 'o' },
	{ "strict", no_argument, NULL, OPT_STRICT },
	{ "all-cpus", no_argument, NULL, 'a' },
	{ "wait", no_argument, NULL, OPT_WAIT },
	{ "prepare", required_argument, NULL, OPT_PREPARE },
	{ "input", required_argument, NULL, OPT_INPUT },
	{ "header", no_argument, NULL, OPT_HEADER },
	{ "help", no_argument, NULL, 'h' },
	{}
};

static void add_target(struct options *options, enum mode mode, const char *target)
{
	if (options->nr_targets &&
	    (mode != options->mode || (mode != MODE_GROUP && mode != MODE_WORKLOAD)))
		die("only one -a, -p or --cgroup can be measured; list PIDs with commas");
	if (options->nr_targets == MAX_SERIES)
		die("at most %d groups can be measured; use 'aet top' for more", MAX_SERIES);
	if (!*target)
		die("the target is empty; give a PID, a cgroup or a group");
	options->mode = mode;
	options->targets[options->nr_targets++] = target;
}

/* As pgrep -d, or pgrep or pidof print them. */
static void set_pids(struct options *options)
{
	char *list __free(malloc) = xstrdup(optarg), *rest;

	add_target(options, MODE_PID, optarg);
	for (char *pid = strtok_r(list, ",\n ", &rest); pid; pid = strtok_r(NULL, ",\n ", &rest))
		tids_add(&options->pids, option_number("-p", pid, 1, INT_MAX));
	if (!options->pids.count)
		die("-p takes a list of PIDs, not '%s'", optarg);
}

static void add_events(struct options *options)
{
	char *earlier __free(malloc) = options->events;

	options->events = earlier ? xasprintf("%s,%s", earlier, optarg) : xstrdup(optarg);
}

static double parse_percentage(const char *text)
{
	char *end;
	double value = strtod(text, &end);

	if (end == text || (*end && strcmp(end, "%")) || !isfinite(value) || value < 0)
		die("--fail-above takes a percentage such as 2.5, not '%s'", text);
	return value;
}

static void set_option(struct options *options, int option)
{
	switch (option) {
	case 'p':
		set_pids(options);
		break;
	case OPT_CGROUP:
		add_target(options, MODE_CGROUP, optarg);
		break;
	case OPT_GROUP:
		add_target(options, MODE_GROUP, optarg);
		break;
	case OPT_WORKLOAD:
		add_target(options, MODE_WORKLOAD, optarg);
		break;
	case 'a':
		add_target(options, MODE_ALL, "all");
		break;
	case OPT_PREPARE:
		options->prepare = optarg;
		break;
	case OPT_INPUT:
		options->input = optarg;
		break;
	case 'e':
		add_events(options);
		break;
	case 'r':
		options->runs = option_number("-r", optarg, 1, MAX_RUNS);
		break;
	case OPT_WARMUP:
		options->warmups = option_number("--warmup", optarg, 0, MAX_RUNS);
		break;
	case OPT_FAIL_ABOVE:
		options->fail_above = parse_percentage(optarg);
		break;
	case 'I':
		options->interval_ns = NSEC_PER_MSEC *
			option_number("-I", optarg, MIN_INTERVAL_MS, MAX_INTERVAL_MS);
		break;
	case OPT_INTERVAL_COUNT:
		options->max_intervals = option_number("--interval-count", optarg, 1, INT_MAX);
		break;
	case 'x':
		options->separator = option_separator(optarg);
		break;
	case 'o':
		options->output = optarg;
		break;
	}
	options->steal |= option == OPT_STEAL;
	options->whole |= option == 'w';
	options->wait |= option == OPT_WAIT;
	options->header |= option == OPT_HEADER;
	options->ignore_failure |= option == 'i';
	options->per_package |= option == OPT_PER_SOCKET;
	options->strict |= option == OPT_STRICT;
}

static void check(const struct options *options, bool compare, int nr_operands)
{
	bool repeats = options->runs > 1 || options->warmups || compare;

	if (!options->nr_targets && !nr_operands)
		die("nothing to measure; give a command, -a, -p, --cgroup or --group");
	if (options->nr_targets && repeats)
		die("-r, --warmup and --compare are for commands; use -I to watch a target");
	if (compare && (nr_operands < 2 || nr_operands > MAX_SERIES))
		die("--compare takes from 2 to %d commands, not %d; %s", MAX_SERIES, nr_operands,
		    "quote each, and put options first");
	/* The likely slip is a command that was not quoted. */
	for (int i = 0; compare && i < nr_operands; i++) {
		if (nr_operands > 2 && *options->command[i] == '-')
			die("'%s' is not a command; quote each, and put options first",
			    options->command[i]);
	}
	if (options->nr_targets && (options->wait || options->prepare || options->input))
		die("--wait, --prepare and --input are for measured commands; leave them out");
	if (compare && options->runs < 2)
		die("one run cannot show a difference; use -r 2 or more");
	if (!isnan(options->fail_above) && !compare)
		die("--fail-above has nothing to judge; add --compare");
	if (options->interval_ns && repeats)
		die("-I follows a single run; leave out -r, --warmup and --compare");
	if (options->max_intervals && (!options->interval_ns || nr_operands))
		die("--interval-count ends the watch of a target; use it with -I and no command");
	if (options->format == FORMAT_JSON && options->separator)
		die("-j and -x are different formats; choose one");
	if (options->header && !options->separator)
		die("--header is for CSV; add -x,");
}

void options_parse(struct options *options, int argc, char **argv)
{
	bool compare = false, json = false;
	int option;

	*options = (struct options){ .fail_above = NAN };
	while ((option = next_option(argc, argv, "ap:e:wr:iI:x:jo:", long_options, help)) != -1) {
		set_option(options, option);
		compare |= option == OPT_COMPARE;
		json |= option == 'j';
	}
	options->format = json ? FORMAT_JSON : options->separator ? FORMAT_CSV : FORMAT_TEXT;
	options->nr_compared = compare ? argc - optind : 0;
	if (!options->runs)
		options->runs = compare ? COMPARE_RUNS : 1;
	if (optind < argc)
		options->command = argv + optind;
	check(options, compare, argc - optind);
}

void free_options(struct options *options)
{
	free_tids(&options->pids);
	free(options->events);
}
