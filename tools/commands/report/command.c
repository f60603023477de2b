// SPDX-License-Identifier: GPL-2.0-only
/* aet report: who used what, and when. */
#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/style.h"
#include "formats.h"
#include "lib/history/recorder.h"

#define MAX_RATE	1e9
#define MAX_PUE		10

static const char help[] =
	"Usage: aet report [OPTION]...\n"
	"Show who used how much energy, from the history; by default in this month so far.\n"
	"\n"
	"When, in local time:\n"
	"  -S, --since TIME        such as '2026-11-30 18:00', yesterday, -2h or '3 days ago'\n"
	"  -U, --until TIME        likewise\n"
	"  -m, --month MONTH       such as 2026-11, this or last\n"
	"\n"
	"Whose; each takes a shell pattern, and may be repeated:\n"
	"  -f, --filter PATTERN    a workload's NAME or KIND:NAME\n"
	"      --kind KIND         service, container, job, vm, user and so on\n"
	"      --user NAME         a user's sessions, jobs and rootless containers\n"
	"      --namespace NAME    the pods of a Kubernetes namespace\n"
	"      --job ID            a Slurm job, by default whenever it ran\n"
	"\n"
	"What:\n"
	"  -b, --by WHAT           workload (default), kind, user, namespace, job, day or hour\n"
	"  -n, --top N             the N largest, and the others as one\n"
	"      --spread-idle       share idle energy out, in place of its own row\n"
	"      --unit UNIT         J or kWh\n"
	"      --price PRICE       of a kWh\n"
	"      --carbon GRAMS      of CO2 for a kWh\n"
	"      --pue FACTOR        add the facility's overhead, such as 1.4\n"
	"\n"
	"Output:\n"
	STYLE_HELP
	"      --html              a page with a chart\n"
	"      --history FILE      in place of " HISTORY_FILE "\n"
	"  -h, --help\n";

enum {
	OPT_SPREAD_IDLE = 256, OPT_UNIT, OPT_PRICE, OPT_CARBON, OPT_PUE, OPT_HTML, OPT_HISTORY,
	OPT_FILTER,	/* and one for each further filter */
};

static const struct option fixed_options[] = {
	{ "since", required_argument, NULL, 'S' },
	{ "until", required_argument, NULL, 'U' },
	{ "month", required_argument, NULL, 'm' },
	{ "filter", required_argument, NULL, 'f' },
	{ "job", required_argument, NULL, OPT_FILTER + FILTER_JOB },
	{ "by", required_argument, NULL, 'b' },
	{ "top", required_argument, NULL, 'n' },
	{ "spread-idle", no_argument, NULL, OPT_SPREAD_IDLE },
	{ "unit", required_argument, NULL, OPT_UNIT },
	{ "price", required_argument, NULL, OPT_PRICE },
	{ "carbon", required_argument, NULL, OPT_CARBON },
	{ "pue", required_argument, NULL, OPT_PUE },
	{ "html", no_argument, NULL, OPT_HTML },
	{ "history", required_argument, NULL, OPT_HISTORY },
	{ "help", no_argument, NULL, 'h' },
};

struct command_line {
	struct request request;
	const char *since, *until, *month, *history;
	struct table_style style;
};

static int parse_grouping(void)
{
	for (int by = 0; by < NR_GROUPINGS; by++) {
		if (!strcasecmp(optarg, grouping_name(by)) &&
		    (by >= NR_ATTRIBUTES || attributes[by].identifies))
			return by;
	}
	die("cannot report by '%s'; see 'aet report --help'", optarg);
}

static enum unit parse_unit(void)
{
	if (strcasecmp(optarg, "J") && strcasecmp(optarg, "joules") && strcasecmp(optarg, "kWh"))
		die("there is no unit '%s'; choose J or kWh", optarg);
	return strcasecmp(optarg, "kWh") ? UNIT_JOULES : UNIT_KWH;
}

static void set_option(struct command_line *line, int option)
{
	struct request *request = &line->request;

	switch (option) {
	case 'S':
		line->since = optarg;
		break;
	case 'U':
		line->until = optarg;
		break;
	case 'm':
		line->month = optarg;
		break;
	case 'b':
		request->by = parse_grouping();
		break;
	case 'n':
		request->top = option_number("--top", optarg, 1, INT_MAX);
		break;
	case OPT_SPREAD_IDLE:
		request->spread_idle = true;
		break;
	case OPT_UNIT:
		request->unit = parse_unit();
		break;
	case OPT_PRICE:
		request->price = option_real("--price", optarg, 0, MAX_RATE);
		break;
	case OPT_CARBON:
		request->carbon = option_real("--carbon", optarg, 0, MAX_RATE);
		break;
	case OPT_PUE:
		request->pue = option_real("--pue", optarg, 1, MAX_PUE);
		break;
	case OPT_HTML:
		style_set_format(&line->style, TABLE_HTML);
		break;
	case OPT_HISTORY:
		line->history = optarg;
		break;
	case 'f':
	case OPT_FILTER ... OPT_FILTER + NR_FILTERS - 1:
		option = option == 'f' ? ATTR_NAME : option - OPT_FILTER;
		*(const char **)append(&request->filters[option].all,
				       &request->filters[option].count, sizeof(optarg)) = optarg;
	}
}

static void parse_options(struct command_line *line, int argc, char **argv)
{
	struct option options[ARRAY_SIZE(fixed_options) + NR_ATTRIBUTES + 1] = {};
	struct option *filter = mempcpy(options, fixed_options, sizeof(fixed_options));
	int option;

	for (int i = 0; i < NR_ATTRIBUTES; i++) {
		if (attributes[i].identifies)
			*filter++ = (struct option){
				attributes[i].name, required_argument, NULL, OPT_FILTER + i
			};
	}
	while ((option = style_next_option(&line->style, argc, argv, "S:U:m:f:b:n:", options,
					   help)) != -1)
		set_option(line, option);
	refuse_operands(argc, argv);
}

static void check_time(const char *option, const char *text, const char *problem)
{
	if (problem)
		die("%s '%s' %s", option, text, problem);
}

/* An end that is not given is left open. */
static void set_period(struct command_line *line, __s64 now)
{
	struct request *request = &line->request;

	request->since = LLONG_MIN;
	request->until = LLONG_MAX;
	if (line->month && (line->since || line->until))
		die("--month is a whole period; leave out --since and --until");
	if (!line->month && !line->since && !line->until && !request->filters[FILTER_JOB].count) {
		parse_month("this", now, &request->since, &request->until);
		request->until = LLONG_MAX;
	}
	if (line->month)
		check_time("--month", line->month,
			   parse_month(line->month, now, &request->since, &request->until));
	if (line->since)
		check_time("--since", line->since, parse_moment(line->since, now, &request->since));
	if (line->until)
		check_time("--until", line->until, parse_moment(line->until, now, &request->until));
	if (request->since > request->until)
		die("--since is after --until; swap them");
}

/* To what was recorded, which also saves reading thirteen months for one job. */
static void close_period(struct request *request, struct history *history)
{
	const char *job = request->filters[FILTER_JOB].count == 1 ?
			  request->filters[FILTER_JOB].all[0] : NULL;
	__s64 first = request->since, last = request->until;

	history_extent(history, &first, &last);
	if (job && !strpbrk(job, "*?["))
		history_narrow(history, job, &first, &last);
	if (request->since == LLONG_MIN)
		request->since = MIN(first, request->until);
	/* Past now, if the clock has been set back. */
	if (request->until == LLONG_MAX)
		request->until = MAX(request->since, last);
}

int command_main(int argc, char **argv)
{
	struct command_line line = {
		.request = { .by = BY_WORKLOAD, .price = NAN, .carbon = NAN, .pue = NAN }
	};
	struct history history;
	struct bill bill;

	tzset();
	parse_options(&line, argc, argv);
	set_period(&line, time(NULL));
	if (!line.history && line.request.until > time(NULL) - MINUTE &&
	    recorder_ask() == RECORDER_FAILED && !access(HISTORY_FILE, R_OK))
		warning("the latest use is not recorded yet; see 'systemctl status aet-record'");
	history_open_to_read(&history, line.history ?: HISTORY_FILE);
	close_period(&line.request, &history);
	bill_make(&bill, &history, &line.request);
	if (!history.error)
		report_write(&bill, &line.style);
	if (history.error)
		die("%s", history.error);

	free_bill(&bill);
	history_close(&history);
	for (int kind = 0; kind < NR_FILTERS; kind++)
		free(line.request.filters[kind].all);
	return 0;
}
